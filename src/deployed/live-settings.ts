/** Compares the settings of a live queue with those of its deployed template. */
import { isDeepStrictEqual } from 'node:util';
import { QueueAttributes } from './queue-attributes';
import { SQS } from '../aws/limits';
import { hasPlaceholder, Unknown, Value } from '../aws/unknown';
import { plainValue } from '../template/parts/declared/spelling';
import { watchedType } from '../template/parts/declared/types';
import { DeclaredResource, Written } from '../topology/declared';

export const TIMES = [
  'VisibilityTimeout',
  'MessageRetentionPeriod',
  'DelaySeconds',
  'ReceiveMessageWaitTimeSeconds',
  'KmsDataKeyReusePeriodSeconds',
];
/** The properties that SQS has as attributes of the same name. */
const SETTINGS = [
  ...TIMES,
  'MaximumMessageSize',
  'RedrivePolicy',
  'RedriveAllowPolicy',
  'KmsMasterKeyId',
  'ContentBasedDeduplication',
  'DeduplicationScope',
  'FifoThroughputLimit',
];
/** Queues that were made before the default was raised still have this size. */
const FORMER_MAXIMUM_SIZE = String(256 * 1024);
const DEFAULTS = watchedType('AWS::SQS::Queue')!.defaults!;

/** A setting whose live value is not that of the template. The value may be made from a secret. */
export interface Drift {
  readonly name: string;
  readonly live: Written | undefined;
}

/** A setting that the template leaves open, or takes from a secret, cannot be compared. */
export function driftOf(queue: DeclaredResource, attributes: QueueAttributes): Value<Drift>[] {
  return SETTINGS.flatMap((name): Value<Drift>[] => {
    const written = settingOf(queue, name);
    const live = plainValue(attributes[name] || DEFAULTS[name], name);
    if (!isResolved(written) || queue.concealed.has(name)) {
      return [new Unknown({ kind: 'live-not-compared', setting: name })];
    }
    const hasFormerDefault =
      name === 'MaximumMessageSize' &&
      live === FORMER_MAXIMUM_SIZE &&
      Number(written) === SQS.maximumMessageSize.default;
    return hasFormerDefault || isDeepStrictEqual(live, written) ? [] : [{ name, live }];
  });
}

export function settingOf({ settings }: DeclaredResource, name: string): Written | undefined {
  return settings[name] ?? plainValue(DEFAULTS[name], name);
}

/** An undecided `Fn::If` is written as a map of its branches. */
export function isResolved(value: Written | undefined): boolean {
  const json = JSON.stringify(value ?? null);
  return !hasPlaceholder(json) && !/"(if|unless) \w+":/.test(json);
}
