import { Change, Effect } from './change';
import { Pair } from './match';
import { Pairing } from './pairing';
import { isSameValue } from './same-value';
import { isKnown, Value } from '../aws/unknown';
import { formatDuration } from '../common/duration';
import { formatCount } from '../common/text';
import { CLOUDFORMATION, dialectOf, SettingName } from '../fixes';
import { AnyPart, LambdaFunction, Mapping, Part, Queue } from '../topology';

type Plain = string | number | boolean | undefined;

/** One thing to compare between the old and the new version of a part. */
interface Comparison<T> {
  /** A setting, or a name for what several settings decide together. */
  readonly subject: SettingName;
  /** The property that it accounts for, where that is not called as the subject is. */
  readonly property?: string;
  readonly read: (part: T) => Value<Plain>;
  readonly inSeconds?: boolean;
  /** What follows when the value falls, or is turned off. */
  readonly falling?: { readonly effect: Effect; readonly consequence: string };
}

const UNPROTECTED = {
  effect: 'unsafe',
  consequence: 'A later removal or replacement would delete its messages.',
} as const;

const OF_QUEUES: readonly Comparison<Queue>[] = [
  {
    subject: 'queue.retention',
    read: (queue) => queue.retention,
    inSeconds: true,
    falling: { effect: 'unsafe', consequence: 'A message is deleted at that age, even one that was sent before.' },
  },
  { subject: 'queue.visibilityTimeout', read: (queue) => queue.visibilityTimeout, inSeconds: true },
  { subject: 'queue.delay', read: (queue) => queue.delay, inSeconds: true },
  { subject: 'queue.receiveWaitTime', read: (queue) => queue.receiveWaitTime, inSeconds: true },
  {
    subject: 'queue.maximumMessageSize',
    read: (queue) => queue.maximumMessageSize,
    falling: { effect: 'worse', consequence: 'Larger messages are refused.' },
  },
  {
    subject: 'queue.maxReceiveCount',
    property: 'RedrivePolicy.maxReceiveCount',
    read: ({ redrive }) => (isKnown(redrive) ? redrive?.maxReceiveCount : redrive),
  },
  { subject: 'queue.contentBasedDeduplication', read: (queue) => queue.contentBasedDeduplication ?? false },
  { subject: 'queue.deduplicationScope', read: (queue) => queue.deduplicationScope ?? 'queue' },
  { subject: 'queue.fifoThroughputLimit', read: (queue) => queue.fifoThroughputLimit ?? 'perQueue' },
  {
    subject: { written: 'Encryption' },
    property: 'SqsManagedSseEnabled',
    read: ({ encryption }) => (isKnown(encryption) ? encryption.kind : encryption),
  },
  {
    subject: { written: 'Retention on delete' },
    property: 'DeletionPolicy',
    read: (queue) => queue.retainedOnDelete,
    falling: UNPROTECTED,
  },
  {
    subject: { written: 'Retention on replace' },
    property: 'UpdateReplacePolicy',
    read: (queue) => queue.retainedOnReplace,
    falling: UNPROTECTED,
  },
];

const OF_MAPPINGS: readonly Comparison<Mapping>[] = [
  { subject: 'poller.batchSize', read: (mapping) => mapping.batchSize },
  { subject: 'poller.batchingWindow', read: (mapping) => mapping.batchingWindow, inSeconds: true },
  {
    subject: 'mapping.maximumConcurrency',
    property: 'ScalingConfig.MaximumConcurrency',
    read: (mapping) => mapping.maximumConcurrency,
  },
  {
    subject: { written: CLOUDFORMATION.spellValue('mapping.reportsBatchItemFailures', true) },
    property: 'FunctionResponseTypes',
    read: (mapping) => mapping.reportsBatchItemFailures,
    falling: {
      effect: 'unsafe',
      consequence: 'A handler that still reports failures has its failed messages deleted.',
    },
  },
];

const OF_FUNCTIONS: readonly Comparison<LambdaFunction>[] = [
  { subject: 'function.timeout', read: (fn) => fn.timeout, inSeconds: true },
  { subject: 'function.executionTimeout', read: (fn) => fn.executionTimeout, inSeconds: true },
  { subject: 'function.reservedConcurrency', read: (fn) => fn.reservedConcurrency },
];

/** The settings of queues, mappings and consuming functions that differ: the causes of what the drills then show. */
export function settingChanges(pairing: Pairing): Change[] {
  const compare = <T extends AnyPart>(olds: readonly T[], comparisons: readonly Comparison<T>[]): Change[] =>
    pairing.pairs(olds).flatMap((pair) => comparisons.flatMap((comparison) => settingChange(pair, comparison)));
  const mappings = pairing.before.all('mapping');
  const consumerArns = new Set(mappings.map(({ functionArn }) => functionArn));
  const functions = pairing.before.all('function').filter(({ arn }) => consumerArns.has(arn));
  return [
    ...compare(pairing.before.all('queue'), OF_QUEUES),
    ...compare(mappings, OF_MAPPINGS),
    ...compare(functions, OF_FUNCTIONS),
  ];
}

function settingChange<T extends Part>(pair: Pair<T>, comparison: Comparison<T>): Change[] {
  const { subject, property, read, inSeconds, falling } = comparison;
  const from = read(pair.before);
  const to = read(pair.after);
  if (isSameValue(from, to)) return [];
  const hasFallen = isKnown(from) && isKnown(to) && Number(to) < Number(from);
  const harm = hasFallen ? falling : undefined;
  const name = CLOUDFORMATION.nameOf(subject);
  const shownName = dialectOf(pair.after).nameOf(subject);
  const statement = `${shownName} of ${pair.after.label}: ${show(from, inSeconds)} → ${show(to, inSeconds)}.`;
  return [
    {
      kind: 'setting',
      effect: harm?.effect ?? 'neutral',
      part: pair.after,
      subject: name,
      properties: [property ?? name],
      message: harm ? `${statement} ${harm.consequence}` : statement,
      consequence: harm?.consequence,
      before: typeof from === 'number' ? from : show(from),
      after: typeof to === 'number' ? to : show(to),
    },
  ];
}

function show(value: Value<Plain>, inSeconds = false): string {
  if (!isKnown(value)) return `unknown (${value.reason})`;
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  if (typeof value === 'number') return inSeconds ? formatDuration(value) : formatCount(value);
  return value ?? 'none';
}
