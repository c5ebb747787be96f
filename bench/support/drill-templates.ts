/** Large templates for the drill benchmark. Settings vary from queue to queue, so that no two drills are the same. */
import { arn, policy, resource } from './cloudformation';

type Resources = Record<string, object>;
type Shape = (id: string, n: number) => Resources;

const timeoutOf = (n: number): number => 5 + ((n * 7) % 120);

function consumer(id: string, n: number, fn: object, mapping: object): Resources {
  const Action = ['sqs:ReceiveMessage', 'sqs:DeleteMessage', 'sqs:GetQueueAttributes'];
  return {
    [`${id}Role`]: resource('IAM::Role', {
      AssumeRolePolicyDocument: policy({
        Effect: 'Allow',
        Action: 'sts:AssumeRole',
        Principal: { Service: 'lambda.amazonaws.com' },
      }),
      Policies: [{ PolicyName: 'consume', PolicyDocument: policy({ Effect: 'Allow', Action, Resource: arn(id) }) }],
    }),
    [`${id}Function`]: resource('Lambda::Function', {
      Runtime: 'nodejs22.x',
      Handler: 'index.handler',
      Code: { ZipFile: '// none' },
      Role: arn(`${id}Role`),
      Timeout: timeoutOf(n),
      ...fn,
    }),
    [`${id}Mapping`]: resource('Lambda::EventSourceMapping', {
      EventSourceArn: arn(id),
      FunctionName: { Ref: `${id}Function` },
      ...mapping,
    }),
  };
}

function alarm(id: string, MetricName: string, Threshold: number, EvaluationPeriods: number): object {
  return resource('CloudWatch::Alarm', {
    Namespace: 'AWS/SQS',
    MetricName,
    Dimensions: [{ Name: 'QueueName', Value: { 'Fn::GetAtt': [id, 'QueueName'] } }],
    Statistic: 'Maximum',
    Period: 60,
    EvaluationPeriods,
    Threshold,
    ComparisonOperator: 'GreaterThanThreshold',
    TreatMissingData: 'notBreaching',
    AlarmActions: [{ Ref: 'OnCall' }],
  });
}

function withDeadLetters(id: string, n: number): Resources {
  const RedrivePolicy = { deadLetterTargetArn: arn(`${id}Parked`), maxReceiveCount: 3 + (n % 5) };
  return {
    [id]: resource('SQS::Queue', { VisibilityTimeout: 6 * timeoutOf(n), RedrivePolicy }),
    [`${id}Parked`]: resource('SQS::Queue', { MessageRetentionPeriod: 1_209_600 }),
  };
}

export const SHAPES: Readonly<Record<string, Shape>> = {
  guarded: (id, n) => ({
    ...withDeadLetters(id, n),
    ...consumer(id, n, {}, { FunctionResponseTypes: ['ReportBatchItemFailures'] }),
    [`${id}Age`]: alarm(id, 'ApproximateAgeOfOldestMessage', 900 + n, 5),
    [`${id}Depth`]: alarm(`${id}Parked`, 'ApproximateNumberOfMessagesVisible', 0, 1),
  }),
  'throttled, no alarms': (id, n) => ({
    ...withDeadLetters(id, n),
    ...consumer(id, n, { ReservedConcurrentExecutions: 2 + (n % 8) }, {}),
  }),
  'backlog alarms, no DLQ': (id, n) => ({
    [id]: resource('SQS::Queue', { VisibilityTimeout: 6 * timeoutOf(n) }),
    ...consumer(id, n, {}, {}),
    [`${id}Depth`]: alarm(id, 'ApproximateNumberOfMessagesVisible', 10 * (n + 1), 3),
  }),
  defaults: (id, n) => ({
    [id]: resource('SQS::Queue', { VisibilityTimeout: timeoutOf(n) }),
    ...consumer(id, n, {}, {}),
  }),
  'queues alone': (id, n) => ({ [id]: resource('SQS::Queue', { VisibilityTimeout: timeoutOf(n) }) }),
};

/** As many of the shape as fit in so many resources. */
export function templateOf(shape: Shape, resources: number): { template: object; queues: number } {
  const queues = Math.floor((resources - 1) / Object.keys(shape('Sample', 0)).length);
  const OnCall = resource('SNS::Topic', { Subscription: [{ Protocol: 'email', Endpoint: 'on-call@example.com' }] });
  const parts = Array.from({ length: queues }, (_, n) => shape(`Work${n}`, n));
  return { template: { Resources: Object.assign({ OnCall }, ...parts) }, queues };
}
