import { arn, policy, resource } from './cloudformation';

const RESOURCES_PER_SERVICE = 10;

/**
 * A template of services that are each a topic, two queues, a consumer and alarms.
 * Every queue draws a warning, so lines are looked up.
 */
export function queueTemplate(resources: number): object {
  const services = Array.from({ length: resources / RESOURCES_PER_SERVICE }, (_, index) => service(`Service${index}`));
  return { AWSTemplateFormatVersion: '2010-09-09', Resources: Object.assign({}, ...services) };
}

function service(name: string): object {
  const [queue, dlq, topic, role, fn] = ['Queue', 'Dlq', 'Topic', 'Role', 'Function'].map((suffix) => name + suffix);
  const alarm = (id: string, MetricName: string, Threshold: number): object =>
    resource('CloudWatch::Alarm', {
      Namespace: 'AWS/SQS',
      MetricName,
      Dimensions: [{ Name: 'QueueName', Value: { 'Fn::GetAtt': [id, 'QueueName'] } }],
      Statistic: 'Maximum',
      Period: 60,
      EvaluationPeriods: 1,
      Threshold,
      ComparisonOperator: 'GreaterThanThreshold',
      AlarmActions: [{ 'Fn::Sub': 'arn:${AWS::Partition}:sns:${AWS::Region}:${AWS::AccountId}:on-call' }],
    });
  return {
    [queue]: resource('SQS::Queue', {
      VisibilityTimeout: 60,
      RedrivePolicy: { deadLetterTargetArn: arn(dlq), maxReceiveCount: 5 },
    }),
    [dlq]: resource('SQS::Queue', { MessageRetentionPeriod: 1209600 }),
    [topic]: resource('SNS::Topic', { DisplayName: name }),
    [`${name}Subscription`]: resource('SNS::Subscription', {
      TopicArn: { Ref: topic },
      Protocol: 'sqs',
      Endpoint: arn(queue),
    }),
    [`${name}Policy`]: resource('SQS::QueuePolicy', {
      Queues: [{ Ref: queue }],
      PolicyDocument: policy({
        Effect: 'Allow',
        Principal: { Service: 'sns.amazonaws.com' },
        Action: 'sqs:SendMessage',
        Resource: arn(queue),
        Condition: { ArnEquals: { 'aws:SourceArn': { Ref: topic } } },
      }),
    }),
    [role]: resource('IAM::Role', {
      AssumeRolePolicyDocument: policy({
        Effect: 'Allow',
        Principal: { Service: 'lambda.amazonaws.com' },
        Action: 'sts:AssumeRole',
      }),
      Policies: [
        {
          PolicyName: 'consume',
          PolicyDocument: policy({
            Effect: 'Allow',
            Action: ['sqs:ReceiveMessage', 'sqs:DeleteMessage', 'sqs:GetQueueAttributes'],
            Resource: arn(queue),
          }),
        },
      ],
    }),
    [fn]: resource('Lambda::Function', {
      Runtime: 'python3.13',
      Handler: 'index.handler',
      Code: { ZipFile: 'def handler(event, context): pass' },
      Timeout: 10,
      Role: arn(role),
    }),
    [`${name}Mapping`]: resource('Lambda::EventSourceMapping', {
      EventSourceArn: arn(queue),
      FunctionName: { Ref: fn },
      FunctionResponseTypes: ['ReportBatchItemFailures'],
    }),
    [`${name}Age`]: alarm(queue, 'ApproximateAgeOfOldestMessage', 900),
    [`${name}Depth`]: alarm(dlq, 'ApproximateNumberOfMessagesVisible', 0),
  };
}
