import { Actions, CallOptions, contextOf } from './context';
import { eventActions } from './events';
import { notEmulated } from './not-emulated';
import { snsActions } from './sns';
import { sqsActions } from './sqs';
import { stsActions } from './sts';
import { JsonObject } from '../common/json';
import { once } from '../common/once';
import { Emulator } from '../emulator/emulator';
import { EmulatedService } from '../emulator/services';

export type { CallOptions } from './context';
export { contextOf, homeOf } from './context';
export { reportFailedCall } from './call-reports';
export { notEmulated } from './not-emulated';
export { urlOf, withQueueUrlsAt } from './sqs/address';

/* eslint-disable @typescript-eslint/no-require-imports -- a service that few call is loaded when it is first called */
const SERVICES: Readonly<Record<EmulatedService, () => Actions>> = {
  sqs: () => sqsActions,
  sns: () => snsActions,
  events: () => eventActions,
  sts: () => stsActions,
  ssm: () => (require('./ssm') as typeof import('./ssm')).ssmActions,
  secretsmanager: () => (require('./secrets') as typeof import('./secrets')).secretActions,
  dynamodb: () => (require('./dynamodb') as typeof import('./dynamodb')).dynamoDbActions,
  cloudwatch: () => (require('./cloudwatch') as typeof import('./cloudwatch')).cloudWatchActions,
  lambda: () => (require('./lambda') as typeof import('./lambda')).lambdaActions,
};
/* eslint-enable @typescript-eslint/no-require-imports */
const ACTIONS = new Map(
  Object.entries(SERVICES).map(([service, load]) => [service, once(() => new Map(Object.entries(load())))]),
);

export interface Call {
  /** As IAM names it, such as `sqs`. */
  readonly service: string;
  readonly action: string;
  /** The API's own shape, with binary values in base64. */
  readonly input: JsonObject;
  /** @default the Region of the templates */
  readonly region?: string;
  readonly traceHeader?: string;
}

/** Does what AWS does, or throws its `AwsError`. A call that has to wait, for the clock or a store, gives a promise. */
export function perform(emulator: Emulator, call: Call, options?: CallOptions): object | Promise<object> {
  const { service, action, input, traceHeader, region } = call;
  const run = ACTIONS.get(service)?.().get(action);
  if (!run) throw notEmulated(`${service}:${action}`, service);
  return run(input, contextOf(emulator, region, options, traceHeader));
}
