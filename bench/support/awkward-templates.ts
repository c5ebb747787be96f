/** Templates with the same number of work queues, each taken to an extreme in one way. */
import { arn, policy, ref, resource } from './cloudformation';

type Resources = Record<string, object>;

/** How one work queue differs from an ordinary one, which has a DLQ, a role, a function and two alarms of its own. */
interface Differences {
  readonly queue?: object;
  readonly maxReceiveCount?: number;
  /** The logical ID of its DLQ, its role or its function, where the queues share one. */
  readonly deadLetters?: string;
  readonly role?: string;
  readonly fn?: string;
  /** What its own role may do besides consuming. */
  readonly statements?: readonly object[];
  readonly alarms?: object;
  readonly mapping?: object;
  readonly others?: Resources;
}

interface Shape {
  readonly each?: (n: number, all: readonly number[]) => Differences;
  readonly shared?: (all: readonly number[]) => Resources;
  /** The sections of the template besides `Resources`. */
  readonly sections?: (all: readonly number[]) => object;
}

const FORTNIGHT = 1_209_600;
const DEPTH = 'ApproximateNumberOfMessagesVisible';
const AGE = 'ApproximateAgeOfOldestMessage';
const CONSUME = ['sqs:ReceiveMessage', 'sqs:DeleteMessage', 'sqs:GetQueueAttributes'];

const allow = (Action: unknown, Resource: unknown): object => ({ Effect: 'Allow', Action, Resource });
const consume = (n: number): object => allow(CONSUME, arn(`Work${n}`));
const send = (n: number): object => allow('sqs:SendMessage', arn(`Work${n}`));

function role(statements: readonly object[]): object {
  const trust = { Effect: 'Allow', Action: 'sts:AssumeRole', Principal: { Service: 'lambda.amazonaws.com' } };
  return resource('IAM::Role', {
    AssumeRolePolicyDocument: policy(trust),
    Policies: [{ PolicyName: 'work', PolicyDocument: policy(...statements) }],
  });
}

function handler(roleId: string, properties?: object): object {
  const code = { Runtime: 'nodejs22.x', Handler: 'index.handler', Code: { ZipFile: '// none' } };
  return resource('Lambda::Function', { ...code, Role: arn(roleId), Timeout: 30, ...properties });
}

function metric(queue: string, MetricName: string): object {
  const Dimensions = [{ Name: 'QueueName', Value: { 'Fn::GetAtt': [queue, 'QueueName'] } }];
  return { Namespace: 'AWS/SQS', MetricName, Dimensions };
}

function alarm(Threshold: number, properties: object): object {
  return resource('CloudWatch::Alarm', {
    Threshold,
    EvaluationPeriods: 1,
    ComparisonOperator: 'GreaterThanThreshold',
    TreatMissingData: 'notBreaching',
    AlarmActions: [ref('OnCall')],
    ...properties,
  });
}

function alarmOn(queue: string, name: string, threshold: number, properties?: object): object {
  return alarm(threshold, { ...metric(queue, name), Statistic: 'Maximum', Period: 60, ...properties });
}

function deadLetterQueue(id: string, { queue, alarms }: Differences = {}): Resources {
  return {
    [id]: resource('SQS::Queue', { MessageRetentionPeriod: FORTNIGHT, ...queue }),
    [`${id}Depth`]: alarmOn(id, DEPTH, 0, alarms),
  };
}

function workQueue(n: number, differences: Differences): Resources {
  const { deadLetters, role: sharedRole, fn, maxReceiveCount = 5, statements = [] } = differences;
  const RedrivePolicy = { deadLetterTargetArn: arn(deadLetters ?? `Parked${n}`), maxReceiveCount };
  const timing = { VisibilityTimeout: 180 + n, MessageRetentionPeriod: FORTNIGHT };
  return {
    [`Work${n}`]: resource('SQS::Queue', { ...timing, RedrivePolicy, ...differences.queue }),
    [`Work${n}Age`]: alarmOn(`Work${n}`, AGE, 900, differences.alarms),
    ...(!deadLetters && deadLetterQueue(`Parked${n}`, differences)),
    ...(!sharedRole && !fn && { [`Role${n}`]: role([consume(n), ...statements]) }),
    ...(!fn && { [`Function${n}`]: handler(sharedRole ?? `Role${n}`) }),
    [`Mapping${n}`]: resource('Lambda::EventSourceMapping', {
      EventSourceArn: arn(`Work${n}`),
      FunctionName: ref(fn ?? `Function${n}`),
      FunctionResponseTypes: ['ReportBatchItemFailures'],
      ...differences.mapping,
    }),
    ...differences.others,
  };
}

/** Lets the topic send to these queues. */
function admitOrders(queues: readonly string[]): object {
  const statement = {
    ...allow('sqs:SendMessage', '*'),
    Principal: { Service: 'sns.amazonaws.com' },
    Condition: { ArnEquals: { 'aws:SourceArn': ref('Orders') } },
  };
  return resource('SQS::QueuePolicy', { Queues: queues.map(ref), PolicyDocument: policy(statement) });
}

function subscription(n: number): object {
  const RedrivePolicy = { deadLetterTargetArn: arn(`Parked${n}`) };
  const target = { Protocol: 'sqs', Endpoint: arn(`Work${n}`) };
  return resource('SNS::Subscription', { TopicArn: ref('Orders'), ...target, RedrivePolicy });
}

/** The age of the oldest message in this queue and the nine after it. */
function oldestOfTen(n: number, all: readonly number[]): object {
  const ages = all.slice(0, 10).map((offset) => ({
    Id: `age${offset}`,
    ReturnData: false,
    MetricStat: { Period: 60, Stat: 'Maximum', Metric: metric(`Work${(n + offset) % all.length}`, AGE) },
  }));
  const oldest = { Id: 'oldest', Expression: 'MAX(FILL(METRICS(), 0))' };
  return alarm(900, { EvaluationPeriods: 5, Metrics: [...ages, oldest] });
}

/** Math that compares a period with its neighbour has to be worked out over the whole window. */
function rising(n: number, Period: number, periods: object): object {
  const age = {
    Id: 'age',
    ReturnData: false,
    MetricStat: { Period, Stat: 'Maximum', Metric: metric(`Work${n}`, AGE) },
  };
  const Metrics = [age, { Id: 'rise', Expression: 'DIFF(age)' }];
  return alarm(0, { ...periods, Metrics });
}

const bothQueues = (n: number): string[] => [`Work${n}`, `Parked${n}`];
const eitherFires = (n: number): string => `ALARM(\${Work${n}Age}) OR ALARM(\${Parked${n}Depth})`;
const inAccount = (name: string): object => ({ AWS: { 'Fn::Sub': `arn:aws:iam::\${AWS::AccountId}:${name}` } });
const BUCKET_READS = Array.from({ length: 60 }, (_, n) => allow('s3:GetObject', `arn:aws:s3:::archive-${n}/*`));

export const AWKWARD_SHAPES: Readonly<Record<string, Shape>> = {
  ordinary: {},
  'alarms over seven one-day periods': { each: () => ({ alarms: { Period: 86_400, EvaluationPeriods: 7 } }) },
  'alarms over 168 one-hour averages': {
    each: () => ({ alarms: { Period: 3600, EvaluationPeriods: 168, Statistic: 'Average' } }),
  },
  'alarms over 1,440 one-minute periods': { each: () => ({ alarms: { EvaluationPeriods: 1440 } }) },
  'alarms on 1,000 of 1,440 periods, with gaps': {
    each: () => ({ alarms: { EvaluationPeriods: 1440, DatapointsToAlarm: 1000, TreatMissingData: 'missing' } }),
  },
  'alarms over 1,440 periods on FIFO queues': {
    each: () => ({ alarms: { EvaluationPeriods: 1440 }, queue: { FifoQueue: true } }),
  },
  'an alarm on the sum of a day': {
    each: (n) => ({
      others: {
        [`Work${n}Sent`]: alarmOn(`Work${n}`, 'NumberOfMessagesSent', 5000, { Period: 86_400, Statistic: 'Sum' }),
      },
    }),
  },
  'an alarm on 10,000 waiting messages': {
    each: (n) => ({ others: { [`Work${n}Age`]: alarmOn(`Work${n}`, DEPTH, 10_000) } }),
  },
  'a percentile of a day': {
    each: () => ({ alarms: { Period: 86_400, Statistic: undefined, ExtendedStatistic: 'p99' } }),
  },
  'seven one-day periods and batches of one': {
    each: () => ({ alarms: { Period: 86_400, EvaluationPeriods: 7 }, mapping: { BatchSize: 1 } }),
  },
  '1,440 periods and no DLQ': {
    each: () => ({ alarms: { EvaluationPeriods: 1440 }, queue: { RedrivePolicy: undefined } }),
  },
  '1,440 periods and a maxReceiveCount of 100': {
    each: () => ({ alarms: { EvaluationPeriods: 1440 }, maxReceiveCount: 100 }),
  },
  'a delay of 15 minutes': { each: () => ({ queue: { DelaySeconds: 900 } }) },
  'metric math over ten queues': { each: (n, all) => ({ others: { [`Work${n}Age`]: oldestOfTen(n, all) } }) },
  'DIFF over 360 one-minute periods': {
    each: (n) => ({ others: { [`Work${n}Age`]: rising(n, 60, { EvaluationPeriods: 360, DatapointsToAlarm: 15 }) } }),
  },
  'DIFF over 24 one-hour periods': {
    each: (n) => ({ others: { [`Work${n}Age`]: rising(n, 3600, { EvaluationPeriods: 24, DatapointsToAlarm: 1 }) } }),
  },
  'one composite alarm': {
    each: () => ({ alarms: { AlarmActions: [] } }),
    shared: (all) => ({
      Anything: resource('CloudWatch::CompositeAlarm', {
        AlarmName: 'anything',
        AlarmRule: { 'Fn::Sub': all.map(eitherFires).join(' OR ') },
        AlarmActions: [ref('OnCall')],
      }),
    }),
  },
  'maxReceiveCount of 1,000': { each: () => ({ maxReceiveCount: 1000 }) },
  'maxReceiveCount of 1,000 on FIFO queues': { each: () => ({ maxReceiveCount: 1000, queue: { FifoQueue: true } }) },
  'maxReceiveCount of 1,000 and a backlog alarm': {
    each: (n) => ({ maxReceiveCount: 1000, others: { [`Work${n}Depth`]: alarmOn(`Work${n}`, DEPTH, 20) } }),
  },
  'an alarm on 5,000 dead letters': {
    each: (n) => ({ others: { [`Parked${n}Depth`]: alarmOn(`Parked${n}`, DEPTH, 5000) } }),
  },
  'an alarm on an age of one day': {
    each: (n) => ({ others: { [`Work${n}Age`]: alarmOn(`Work${n}`, AGE, 86_400) } }),
  },
  'a visibility timeout of 12 hours': { each: (n) => ({ queue: { VisibilityTimeout: 43_200 - n } }) },
  'batches of 10,000 in five minutes': {
    each: (n) => ({
      queue: { VisibilityTimeout: 480 + n },
      mapping: { BatchSize: 10_000, MaximumBatchingWindowInSeconds: 300 },
    }),
  },
  'a reserved concurrency of one': {
    each: (n) => ({ others: { [`Function${n}`]: handler(`Role${n}`, { ReservedConcurrentExecutions: 1 }) } }),
  },
  'one DLQ': { each: () => ({ deadLetters: 'Parked' }), shared: () => deadLetterQueue('Parked') },
  'one role': {
    each: () => ({ role: 'Role' }),
    shared: (all) => ({ Role: role([...all.map(consume), ...all.map(send)]) }),
  },
  'one function': {
    each: () => ({ fn: 'Function' }),
    shared: (all) => ({ Role: role(all.map(consume)), Function: handler('Role') }),
  },
  'roles that may do anything': { each: () => ({ statements: [allow('sqs:*', '*')] }) },
  'roles with 60 statements': { each: () => ({ statements: BUCKET_READS }) },
  'one key': {
    each: () => ({ queue: { KmsMasterKeyId: arn('Key') }, statements: [allow('kms:Decrypt', arn('Key'))] }),
    shared: (all) => {
      const byRole = all.map((n) => ({ ...allow('kms:Decrypt', '*'), Principal: inAccount(`role/reader-${n}`) }));
      const KeyPolicy = policy({ ...allow('kms:*', '*'), Principal: inAccount('root') }, ...byRole);
      return { Key: resource('KMS::Key', { KeyPolicy }) };
    },
  },
  'one topic': {
    each: (n) => ({
      others: { [`Subscription${n}`]: subscription(n), [`Policy${n}`]: admitOrders(bothQueues(n)) },
    }),
    shared: () => ({ Orders: resource('SNS::Topic') }),
  },
  'one topic and one queue policy': {
    each: (n) => ({ others: { [`Subscription${n}`]: subscription(n) } }),
    shared: (all) => ({ Orders: resource('SNS::Topic'), Policy: admitOrders(all.flatMap(bothQueues)) }),
  },
  'each consumer feeds the next': { each: (n, all) => ({ statements: n + 1 < all.length ? [send(n + 1)] : [] }) },
  'each queue is the DLQ of the last': {
    each: (n) => ({ deadLetters: `Work${n + 1}` }),
    shared: (all) => deadLetterQueue(`Work${all.length}`),
  },
  'a condition for each queue': {
    each: (n) => ({ queue: { DelaySeconds: { 'Fn::If': [`IsDelayed${n}`, 5, 0] } } }),
    sections: (all) => ({
      Parameters: Object.fromEntries(all.map((n) => [`Delay${n}`, { Type: 'String', Default: 'no' }])),
      Conditions: Object.fromEntries(all.map((n) => [`IsDelayed${n}`, { 'Fn::Equals': [ref(`Delay${n}`), 'yes'] }])),
    }),
  },
  'an environment parameter': {
    each: () => ({ alarms: { AlarmActions: [{ 'Fn::If': ['IsProduction', ref('OnCall'), ref('AWS::NoValue')] }] } }),
    sections: () => ({
      Parameters: { Environment: { Type: 'String', Default: 'dev', AllowedValues: ['dev', 'staging', 'prod'] } },
      Conditions: { IsProduction: { 'Fn::Equals': [ref('Environment'), 'prod'] } },
    }),
  },
};

export function awkwardTemplate({ each, shared, sections }: Shape, queues: number): object {
  const all = Array.from({ length: queues }, (_, n) => n);
  const OnCall = resource('SNS::Topic', { Subscription: [{ Protocol: 'email', Endpoint: 'on-call@example.com' }] });
  const parts = all.map((n) => workQueue(n, each?.(n, all) ?? {}));
  return { ...sections?.(all), Resources: Object.assign({ OnCall }, shared?.(all), ...parts) };
}
