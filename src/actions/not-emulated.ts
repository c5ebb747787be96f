import { AwsError } from '../aws/errors';
import { describeEmulatedServices, isEmulated } from '../emulator/services';

/** @param service The service of an operation. Where forwarding would serve, the error says so. */
export function notEmulated(what: string, service = ''): AwsError {
  if (service === 'dynamodb' || (service !== '' && !isEmulated(service))) return needsForwarding(what, service);
  const message = `${what} is not emulated. cdk-safe-queues emulates ${describeEmulatedServices()}.`;
  return new AwsError('NotEmulated', message);
}

export function needsForwarding(what: string, service: string): AwsError {
  const how =
    service === 'dynamodb'
      ? '--forward URL --forward-dynamodb, or with forward and forwardDynamoDb in emulate()'
      : '--forward URL, or with forward in emulate()';
  return new AwsError('NotEmulated', `${what} is not emulated. Send it to a local emulator such as moto with ${how}.`);
}
