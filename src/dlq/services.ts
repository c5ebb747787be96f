/** Which service an action of the SDK belongs to. It is apart from the SDK, so that an error can say so without it. */

export type AwsService = 'cloudformation' | 'sns' | 'sqs' | 'ssm' | 'sts';

const OUTSIDE_SQS: Readonly<Record<string, AwsService>> = {
  DescribeStacks: 'cloudformation',
  GetTemplate: 'cloudformation',
  ListExports: 'cloudformation',
  ListStackResources: 'cloudformation',
  GetSubscriptionAttributes: 'sns',
  GetTopicAttributes: 'sns',
  ListSubscriptionsByTopic: 'sns',
  GetParameter: 'ssm',
  GetCallerIdentity: 'sts',
};

export function serviceOf(action: string): AwsService {
  return OUTSIDE_SQS[action] ?? 'sqs';
}

/** A batch action needs the permission of the single action. */
export function permissionFor(action: string): string {
  return `${serviceOf(action)}:${action.replace(/Batch$/, '')}`;
}
