export const ref = (name: string) => ({ Ref: name });
export const arnOf = (name: string) => ({ 'Fn::GetAtt': [name, 'Arn'] });
export const queue = (Properties: object = {}) => ({ Type: 'AWS::SQS::Queue', Properties });
export const topic = (Properties: object = {}) => ({ Type: 'AWS::SNS::Topic', Properties });
export const nested = (Parameters: object = {}, TemplateURL = 'child.json') => ({
  Type: 'AWS::CloudFormation::Stack',
  Properties: { TemplateURL, Parameters },
});
export const exported = (name: string, Value: unknown) => ({ [name]: { Value, Export: { Name: name } } });

/** A function that runs for up to a minute, and polls the queue. */
export const consumerOf = (EventSourceArn: unknown) => ({
  Worker: { Type: 'AWS::Lambda::Function', Properties: { Timeout: 60, Role: 'arn:aws:iam::111122223333:role/worker' } },
  Mapping: { Type: 'AWS::Lambda::EventSourceMapping', Properties: { EventSourceArn, FunctionName: ref('Worker') } },
});

/** A queue whose visibility timeout is the expression. Under 60 it is below its function's timeout. */
export const polled = (VisibilityTimeout: unknown) => ({
  Orders: queue({ VisibilityTimeout }),
  ...consumerOf(arnOf('Orders')),
});

/** A queue whose first dead letter sets off an alarm with this action. */
export const alarmed = (action: unknown) => ({
  Orders: queue({ RedrivePolicy: { deadLetterTargetArn: arnOf('Dead'), maxReceiveCount: 5 } }),
  Dead: queue({ MessageRetentionPeriod: 1209600 }),
  Alarm: {
    Type: 'AWS::CloudWatch::Alarm',
    Properties: {
      Namespace: 'AWS/SQS',
      MetricName: 'ApproximateNumberOfMessagesVisible',
      Dimensions: [{ Name: 'QueueName', Value: { 'Fn::GetAtt': ['Dead', 'QueueName'] } }],
      Statistic: 'Maximum',
      Period: 60,
      EvaluationPeriods: 1,
      Threshold: 0,
      ComparisonOperator: 'GreaterThanThreshold',
      AlarmActions: [action],
    },
  },
});
