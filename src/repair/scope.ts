/** Which fixes are made without asking, and in what order. */
import { Obstacle } from './obstacle';
import { Fix, ManualStep, SetFix, Setting } from '../fixes';
import { Finding } from '../rules';
import { LambdaFunction } from '../topology';

/** CloudFormation changes each of these in place, and changes it back on a rollback. */
const CORRECTED: readonly Setting[] = [
  'queue.visibilityTimeout',
  'queue.retention',
  'queue.receiveWaitTime',
  'queue.maxReceiveCount',
  'queue.deduplicationScope',
  'queue.retainedOnDelete',
  'queue.retainedOnReplace',
  'key.retainedOnDelete',
  'poller.batchSize',
  'poller.batchingWindow',
  'mapping.maximumConcurrency',
  'mapping.minimumPollers',
  'mapping.maximumPollers',
  'function.reservedConcurrency',
  'alarm.namespace',
  'alarm.statistic',
  'alarm.treatMissingData',
  'alarm.datapointsToAlarm',
];
/** Without these a resource does what it was plainly meant to do. Any other removal could go either way. */
const REMOVED: readonly unknown[] = ['poller.batchingWindow', 'alarm.unit', 'queue.maximumMessageSize'];
/** These are on unless someone has written that they are off. */
const SWITCHES: readonly Setting[] = [
  'mapping.enabled',
  'pipe.enabled',
  'producer.enabled',
  'key.enabled',
  'alarm.actionsEnabled',
  'queue.serviceManagedEncryption',
];
const IN_HANDLER: readonly ManualStep['step'][] = [
  'report-batch-failures',
  'send-message-group',
  'send-deduplication-id',
  'deliver-raw',
];
const REPLACING: readonly ManualStep['step'][] = [
  'add-fifo-suffix',
  'make-fifo-or-drop-suffix',
  'use-valid-name',
  'rename-one',
  'use-dead-letter-queue-of-type',
  'match-topic-type',
  'use-fifo-queue',
  'use-standard-topic',
];

/** A later stage rests on the earlier ones: the receive count on the timings, and an alarm on both. */
export function stageOf({ setting, repairs: [{ kind }] }: Finding): number {
  if (setting === 'queue.maxReceiveCount') return 1;
  if (kind === 'set' || kind === 'remove') return 0;
  return kind === 'add-dead-letter-queue' ? 1 : 2;
}

/** Undefined if the fix may be made. */
export function whyNotMade(fix: Fix): Obstacle | undefined {
  if (fix.kind === 'set') return whyNotSet(fix);
  if (fix.kind === 'remove') {
    return REMOVED.includes(fix.setting) || fix.because === 'not-a-stream' ? undefined : { kind: 'needs-decision' };
  }
  if (fix.kind !== 'manual' || fix.step === 'name-queue-in-dimension') return undefined;
  if (IN_HANDLER.includes(fix.step)) return { kind: 'needs-handler-change' };
  return { kind: REPLACING.includes(fix.step) ? 'needs-replacement' : 'needs-decision' };
}

function whyNotSet({ assignments }: SetFix): Obstacle | undefined {
  const settings = assignments.map(({ setting }) => setting);
  if (settings.some((setting) => SWITCHES.includes(setting))) return { kind: 'switched-off' };
  if (settings.includes('subscription.region')) return { kind: 'needs-replacement' };
  const reservation = assignments.find(({ setting }) => setting === 'function.reservedConcurrency');
  if ((reservation?.part as LambdaFunction | undefined)?.reservedConcurrency === 1) return { kind: 'runs-alone' };
  return settings.every((setting) => CORRECTED.includes(setting)) ? undefined : { kind: 'needs-decision' };
}
