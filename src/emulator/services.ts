/**
 * The services whose APIs are emulated, by the name that IAM uses. `name` is what people and the
 * SDKs call the service, and `part` says what is emulated where that is not all of it.
 */
export const EMULATED_SERVICES = {
  sqs: { name: 'SQS', part: undefined },
  sns: { name: 'SNS', part: 'topics and subscriptions' },
  events: { name: 'EventBridge', part: 'PutEvents' },
  sts: { name: 'STS', part: 'GetCallerIdentity' },
  ssm: { name: 'SSM', part: 'parameters' },
  secretsmanager: { name: 'Secrets Manager', part: 'values' },
  dynamodb: { name: 'DynamoDB', part: 'items' },
  cloudwatch: { name: 'CloudWatch', part: 'PutMetricData' },
  lambda: { name: 'Lambda', part: 'Invoke' },
} as const;

export type EmulatedService = keyof typeof EMULATED_SERVICES;

export function isEmulated(service: string): service is EmulatedService {
  return Object.hasOwn(EMULATED_SERVICES, service);
}

/** The list as it stands in a sentence. */
export function describeEmulatedServices(): string {
  const items = Object.values(EMULATED_SERVICES).map(({ name, part }) => (part ? `${name} ${part}` : name));
  return `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;
}

/** IAM's name for the service that a request was signed for. */
export function serviceSignedAs(signingName: string): string {
  return signingName === 'monitoring' ? 'cloudwatch' : signingName;
}

/** A handler's calls to these are ours to answer, whatever endpoint its client has. */
export const MESSAGING_SERVICES = ['sqs', 'sns', 'events', 'sts'];
