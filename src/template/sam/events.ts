import { Expansion, pick } from './expansion';
import { getArn, ref } from './expressions';
import { GeneratedRole, invokePermission, resourcePolicy } from './grants';
import { Cause } from '../../aws/cause';
import { EVENTBRIDGE } from '../../aws/limits';
import { Stack } from '../resolve/stack';
import { Fields, fieldsOf, isFields, own, parseYamlBoolean, textOf } from '../values';

/** The function or state machine that events invoke. */
export interface SamEventTarget {
  /** The `FunctionName` of its event source mappings. */
  readonly name: unknown;
  readonly arn: unknown;
  /** Collects the grants that the events need. It is never declared if the template brings its own role. */
  readonly role: GeneratedRole;
}

interface Event {
  /** The logical ID that its resources start with. */
  readonly id: string;
  readonly properties: Fields;
  readonly target: SamEventTarget;
  readonly expansion: Expansion;
  readonly stack: Stack;
}

const EVENTS: Readonly<Record<string, (event: Event) => void>> = {
  SQS: addQueueEvent,
  SNS: subscribe,
  Kinesis: pollStream,
  DynamoDB: pollStream,
  MSK: pollStream,
  SelfManagedKafka: pollStream,
  Schedule: addRule,
  CloudWatchEvent: addRule,
  EventBridgeRule: addRule,
  ScheduleV2: addSchedule,
};

/** The other kinds of event, which make no queue, route or mapping of their own. */
const OTHER_EVENTS = ['Api', 'HttpApi', 'S3', 'CloudWatchLogs', 'IoTRule', 'AlexaSkill', 'Cognito', 'MQ', 'DocumentDB'];

/** What the event of a stream or a broker passes on to its mapping, of all that bears on its records. */
const STREAM_SETTINGS = [
  'BatchSize',
  'BisectBatchOnFunctionError',
  'Enabled',
  'FilterCriteria',
  'FunctionResponseTypes',
  'MaximumBatchingWindowInSeconds',
  'MaximumRecordAgeInSeconds',
  'MaximumRetryAttempts',
  'ParallelizationFactor',
  'Topics',
  'TumblingWindowInSeconds',
];
/** What a `ScheduleV2` event passes on to its schedule. */
const SCHEDULE_SETTINGS = [
  'Description',
  'EndDate',
  'FlexibleTimeWindow',
  'GroupName',
  'KmsKeyArn',
  'ScheduleExpression',
  'ScheduleExpressionTimezone',
  'StartDate',
  'State',
];

/** Adds the resources of each event. If an event has a type that we do not know, returns that as a cause. */
export function expandEvents(
  expansion: Expansion,
  events: unknown,
  target: SamEventTarget,
  stack: Stack,
): Cause | undefined {
  let unread: Cause | undefined;
  for (const [name, event] of Object.entries(fieldsOf(events))) {
    const { Type, Properties } = fieldsOf(event);
    const expand = own(EVENTS, textOf(Type));
    if (expand) {
      const id = expansion.owner.logicalId + name;
      expand({
        id,
        properties: fieldsOf(Properties),
        target,
        stack,
        expansion: expansion.at('Properties', 'Events', name),
      });
    } else if (!OTHER_EVENTS.includes(textOf(Type))) {
      unread ??= { kind: 'unknown-sam-event', name };
    }
  }
  return unread;
}

function addQueueEvent(event: Event): void {
  const { Queue, ...settings } = event.properties;
  pollQueue({ ...event, properties: { ...settings, EventSourceArn: Queue } });
}

function pollQueue({ id, properties, target, expansion }: Event): void {
  expansion.add(id, 'AWS::Lambda::EventSourceMapping', { ...properties, FunctionName: target.name });
  target.role.attach('AWSLambdaSQSQueueExecutionRole');
}

function pollStream({ id, properties, target, expansion }: Event): void {
  const { Stream, StartingPosition = 'LATEST', DestinationConfig } = properties;
  expansion.add(id, 'AWS::Lambda::EventSourceMapping', {
    ...pick(properties, STREAM_SETTINGS),
    EventSourceArn: Stream,
    StartingPosition,
    DestinationConfig,
    FunctionName: target.name,
  });
  const { Type, Destination } = fieldsOf(fieldsOf(DestinationConfig).OnFailure);
  target.role.allowSending(Type, Destination);
}

function subscribe(event: Event): void {
  const { id, properties, target, expansion } = event;
  const { Topic, SqsSubscription } = properties;
  const subscription = {
    ...pick(properties, ['FilterPolicy', 'FilterPolicyScope', 'RedrivePolicy', 'Region']),
    TopicArn: Topic,
  };
  if (!isFields(SqsSubscription) && !parseYamlBoolean(textOf(SqsSubscription))) {
    expansion.add(id, 'AWS::SNS::Subscription', { ...subscription, Protocol: 'lambda', Endpoint: target.arn });
    expansion.add(`${id}Permission`, 'AWS::Lambda::Permission', invokePermission('sns', target.name, Topic));
    return;
  }

  // `SqsSubscription` puts a queue between the topic and the function. SAM makes the queue unless one is given.
  const given = fieldsOf(SqsSubscription);
  const {
    QueueArn = getArn(`${id}Queue`),
    QueueUrl = ref(`${id}Queue`),
    QueuePolicyLogicalId = `${id}QueuePolicy`,
  } = given;
  if (given.QueueArn === undefined) {
    expansion.add(`${id}Queue`, 'AWS::SQS::Queue', { FifoQueue: fifoSettingOf(Topic, event.stack) });
  }
  expansion.add(textOf(QueuePolicyLogicalId), 'AWS::SQS::QueuePolicy', {
    Queues: [QueueUrl],
    PolicyDocument: resourcePolicy('*', 'sqs:SendMessage', QueueArn, Topic),
  });
  expansion.add(id, 'AWS::SNS::Subscription', { ...subscription, Protocol: 'sqs', Endpoint: QueueArn });
  pollQueue({
    ...event,
    id: `${id}EventSourceMapping`,
    // SAM takes `Enabled` here, but always switches the mapping on.
    properties: { ...pick(given, ['BatchSize']), EventSourceArn: QueueArn },
  });
}

/** The `FifoTopic` of a topic that is declared in the same template, which SAM's queue takes over. */
function fifoSettingOf(topic: unknown, stack: Stack): unknown {
  const declared = own(stack.section('Resources'), textOf(fieldsOf(topic).Ref));
  return fieldsOf(fieldsOf(declared).Properties).FifoTopic || undefined;
}

function addRule(event: Event): void {
  const { id, properties, target, expansion } = event;
  const { Name, RuleName = Name, Pattern, Schedule, Enabled, State, Target } = properties;
  const { arn, queueId } = deadLetterQueue(event);
  if (queueId !== undefined) {
    expansion.add(`${id}QueuePolicy`, 'AWS::SQS::QueuePolicy', {
      Queues: [ref(queueId)],
      PolicyDocument: resourcePolicy('events', 'sqs:SendMessage', arn, getArn(id)),
    });
  }
  const ofFunction = expansion.owner.type === 'AWS::Serverless::Function';
  if (ofFunction) {
    expansion.add(`${id}Permission`, 'AWS::Lambda::Permission', invokePermission('events', target.name, getArn(id)));
  } else {
    new GeneratedRole().declare(expansion, `${id}Role`, 'events');
  }
  const idSuffix = ofFunction ? 'LambdaTarget' : 'StepFunctionsTarget';
  expansion.add(id, 'AWS::Events::Rule', {
    ...pick(properties, ['EventBusName', 'Description']),
    Name: RuleName,
    EventPattern: Pattern,
    ScheduleExpression: Schedule,
    State: State ?? (parseYamlBoolean(textOf(Enabled)) === false ? 'DISABLED' : undefined),
    Targets: [
      {
        ...pick(properties, ['Input', 'InputPath', 'InputTransformer', 'RetryPolicy']),
        Id: fieldsOf(Target).Id ?? id.slice(0, EVENTBRIDGE.targetIdLength - idSuffix.length) + idSuffix,
        Arn: target.arn,
        RoleArn: ofFunction ? undefined : getArn(`${id}Role`),
        DeadLetterConfig: { Arn: arn },
      },
    ],
  });
}

function addSchedule(event: Event): void {
  const { id, properties, target, expansion } = event;
  const { Name = id, RoleArn } = properties;
  const { arn } = deadLetterQueue(event);
  if (RoleArn === undefined) {
    const role = new GeneratedRole();
    if (arn !== undefined) role.allowSending('SQS', arn);
    role.declare(expansion, `${id}Role`, 'scheduler', properties.PermissionsBoundary);
  }
  expansion.add(id, 'AWS::Scheduler::Schedule', {
    ...pick(properties, SCHEDULE_SETTINGS),
    Name,
    Target: {
      ...pick(properties, ['Input', 'RetryPolicy']),
      Arn: target.arn,
      RoleArn: RoleArn ?? getArn(`${id}Role`),
      DeadLetterConfig: { Arn: arn },
    },
  });
}

/** The queue that `DeadLetterConfig` names, or asks SAM to make. */
function deadLetterQueue({ id, properties, expansion }: Event): { arn: unknown; queueId?: string } {
  const { Arn, Type, QueueLogicalId = `${id}Queue` } = fieldsOf(properties.DeadLetterConfig);
  if (Arn !== undefined || Type !== 'SQS') return { arn: Arn };
  const queueId = textOf(QueueLogicalId);
  expansion.add(queueId, 'AWS::SQS::Queue', {});
  return { arn: getArn(queueId), queueId };
}
