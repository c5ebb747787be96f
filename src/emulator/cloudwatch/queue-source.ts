import { hasCountsOf, MetricSource, MINUTE_MS, MetricSample } from './metric-source';
import { messageSize } from '../../aws/message';
import { AGE_METRIC } from '../../aws/sqs/metric-names';
import { Message } from '../sqs/message';
import { EmulatedQueue } from '../sqs/queue';
import { POISON_RECEIVES } from '../sqs/receive-order';

export const SIZE_METRIC = 'SentMessageSize';
/** The ending of a fair queue's metrics that leave its noisy tenants out. */
const QUIET = 'InQuietGroups';
/** SQS stops publishing a queue's metrics after this long without messages or calls. */
const IDLE_MINUTES = 6 * 60;

const DEPTHS: Readonly<Record<string, (backlog: Backlog) => number>> = {
  ApproximateNumberOfMessagesVisible: (backlog) => backlog.visible,
  ApproximateNumberOfMessagesNotVisible: (backlog) => backlog.inFlight,
  ApproximateNumberOfMessagesDelayed: (backlog) => backlog.delayed,
};
const GROUPS: Readonly<Record<string, (sample: QueueSample) => number>> = {
  ApproximateNumberOfGroupsWithInflightMessages: (sample) => sample.groupsInFlight,
  ApproximateNumberOfNoisyGroups: (sample) => sample.noisyGroups,
};
/** From the name of each metric of quiet groups to that of the plain metric. */
const OF_QUIET_GROUPS = new Map([AGE_METRIC, ...Object.keys(DEPTHS)].map((metric) => [metric + QUIET, metric]));
export const QUEUE_GAUGES = [...OF_QUIET_GROUPS.keys(), ...OF_QUIET_GROUPS.values(), ...Object.keys(GROUPS)];

interface Backlog {
  readonly visible: number;
  readonly inFlight: number;
  readonly delayed: number;
  readonly oldestArrival: number | undefined;
}

interface QueueSample extends MetricSample {
  readonly all: Backlog;
  readonly quiet: Backlog;
  readonly groupsInFlight: number;
  readonly noisyGroups: number;
  readonly sizes: readonly number[] | undefined;
  /** The minutes in which metrics are published, if nothing else happens. */
  readonly activeFrom: number;
  readonly activeUntil: number;
  /** What was counted while the queue was waking. It is published in the minute `activeFrom`. */
  readonly heldBack: MetricSample['counts'] | undefined;
  /** For a sample that repeats: that of the minute before. The backlog goes on changing as it did between the two. */
  readonly before?: QueueSample;
}

/** A queue's metrics. They stop after six hours with no message and no poller, and are slow to start again. */
export class QueueSource extends MetricSource<QueueSample> {
  /** How many visible messages the metrics count besides the queue's own: those that a drill counts and never sends. */
  public unsent?: () => number;
  private recordsSizes = false;
  private recordsTenants = false;
  private sizes?: number[];

  constructor(private readonly queue: EmulatedQueue) {
    super(queue.world.clock);
    this.touch();
  }

  public get settledAt(): number {
    // The counts that were held back fall to 0 a minute after they are published.
    return Math.max(super.settledAt, (this.samples.at(-1)?.activeFrom ?? -Infinity) + 1);
  }

  /** Starts to record what the metric needs. Sizes cost memory and tenants cost time, so both start switched off. */
  public including(metric: string): this {
    this.recordsSizes ||= metric === SIZE_METRIC;
    this.recordsTenants ||= OF_QUIET_GROUPS.has(metric) || metric in GROUPS;
    return this;
  }

  public countSent({ body, details }: Message): void {
    this.count('NumberOfMessagesSent');
    if (this.recordsSizes) (this.sizes ??= []).push(messageSize(body, details.attributes));
  }

  public rises(metric: string): boolean {
    const last = this.samples.at(-1);
    if (last?.before) return this.valueIn(last, metric, last.minute + 1) !== this.valueIn(last, metric, last.minute);
    return metric.startsWith(AGE_METRIC) && last?.all.oldestArrival !== undefined;
  }

  public collect(metric: string, minute: number, values: number[]): void {
    const sample = this.sampleAt(minute);
    if (!sample || minute < sample.activeFrom || minute > sample.activeUntil) return;
    if (metric !== SIZE_METRIC) {
      const value = this.valueIn(sample, metric, minute);
      if (value !== undefined) values.push(value);
    } else if (hasCountsOf(sample, minute)) {
      for (const size of sample.sizes ?? []) values.push(size);
    }
  }

  public straightUntil(minute: number): number {
    const { activeFrom = 0, activeUntil = 0 } = this.sampleAt(minute) ?? {};
    const ends = [activeFrom - 1, activeFrom, activeUntil].filter((end) => end >= minute);
    return Math.min(super.straightUntil(minute), ...ends);
  }

  protected sample({ minute, counts }: MetricSample): QueueSample {
    const { queue, sizes } = this;
    const { visible, inFlight, delayed, oldestArrival, order } = queue.store;
    const all = { visible: visible + (this.unsent?.() ?? 0), inFlight, delayed, oldestArrival };
    const noisy = this.recordsTenants ? order.noisyTenants : [];
    const quiet = noisy.length > 0 ? this.backlogWithout(noisy) : all;
    const activeFrom = this.activeFrom(minute);
    const isInUse = queue.size > 0 || queue.waiters.size > 0;
    const activeUntil = isInUse ? Infinity : minute + IDLE_MINUTES;
    this.sizes = undefined;
    return {
      minute,
      counts,
      all,
      quiet,
      groupsInFlight: order.groupsInFlight,
      noisyGroups: noisy.length,
      sizes,
      activeFrom,
      activeUntil,
      heldBack: minute <= activeFrom ? this.withEarlierHeldBack(counts, activeFrom) : undefined,
    };
  }

  protected repeating(last: QueueSample): QueueSample {
    return { ...super.repeating(last), before: this.samples.at(-2) };
  }

  private withEarlierHeldBack(counts: MetricSample['counts'], activeFrom: number): MetricSample['counts'] {
    const previous = this.samples.at(-1);
    const total = { ...(previous?.activeFrom === activeFrom && previous.heldBack) };
    for (const [metric, count] of Object.entries(counts)) total[metric] = (total[metric] ?? 0) + count;
    return total;
  }

  private backlogWithout(tenants: readonly string[]): Backlog {
    return backlogOf(this.queue.store.list().filter(({ groupId }) => !tenants.includes(groupId!)));
  }

  /** The minute from which metrics are published. After the queue was idle, they come back only with a delay. */
  private activeFrom(minute: number): number {
    const { waiters, world } = this.queue;
    const previous = this.samples.at(-1);
    if (!previous) return minute;
    const wasIdle = minute > previous.activeUntil && waiters.size === 0;
    return wasIdle ? minute + Math.ceil(world.assumptions.metricWakeDelay / 60) : previous.activeFrom;
  }

  private valueIn(sample: QueueSample, name: string, minute: number): number | undefined {
    const metric = OF_QUIET_GROUPS.get(name) ?? name;
    const backlog = backlogAt(minute, sample, metric === name ? 'all' : 'quiet');
    if (metric !== AGE_METRIC) {
      const gauge = DEPTHS[metric]?.(backlog) ?? GROUPS[metric]?.(sample);
      if (gauge !== undefined) return gauge;
      if (minute === sample.activeFrom && sample.heldBack) return sample.heldBack[metric] ?? 0;
      // A counter is 0 in the minutes after its sample, since nothing happened in them.
      return hasCountsOf(sample, minute) ? (sample.counts[metric] ?? 0) : 0;
    }
    if (backlog.oldestArrival !== undefined) return Math.floor((minute * MINUTE_MS - backlog.oldestArrival) / 1000);
    return this.queue.world.assumptions.emptyQueueReportsAge ? 0 : undefined;
  }
}

function backlogAt(minute: number, sample: QueueSample, tenants: 'all' | 'quiet'): Backlog {
  const backlog = sample[tenants];
  if (!sample.before) return backlog;
  const before = sample.before[tenants];
  const continued = (value: number, earlier: number): number => value + (value - earlier) * (minute - sample.minute);
  const { visible, oldestArrival } = backlog;
  return {
    ...backlog,
    visible: continued(visible, before.visible),
    oldestArrival: oldestArrival === undefined ? undefined : continued(oldestArrival, before.oldestArrival!),
  };
}

/** The messages must be listed oldest first. */
function backlogOf(messages: readonly Message[]): Backlog {
  const count = (state: Message['state']): number => messages.filter((message) => message.state === state).length;
  const oldestArrival = messages.find(({ receives }) => receives < POISON_RECEIVES)?.arrivedAt;
  return { visible: count('visible'), inFlight: count('in-flight'), delayed: count('delayed'), oldestArrival };
}
