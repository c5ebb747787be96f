import { AlarmState } from '../../aws/cloudwatch/alarm-evaluation';
import { EmulatedQueue, Emulator, EmulatorEvent, Reminder } from '../../emulator';
import { Alarm } from '../../topology';
import { AlarmTrack, ChartPoint, DrillChart } from '../result';

const MAX_POINTS = 120;
/** Thinning always keeps this many points at the start and at the end of a run. */
const KEPT = { atStart: 2, atEnd: 3 };

/** What a chart needs to know of its run. Times are the emulator clock's, in milliseconds. */
interface ChartedRun {
  readonly startedAt: number;
  readonly events: readonly EmulatorEvent[];
  readonly marks: readonly { readonly at: number; readonly text: string }[];
  secondsAt(time: number): number;
}

/** The state of the queue at one time on the emulator's clock. */
interface Snapshot {
  readonly at: number;
  readonly depth: number;
  readonly oldestArrival: number | undefined;
  readonly deadLetters: number;
}

/** Takes a snapshot of the queue at the end of each instant in which something happened. */
export class ChartRecorder {
  private readonly snapshots: Snapshot[] = [];
  private readonly alarmsAtStart: ReadonlyMap<Alarm, AlarmState>;
  private readonly deadLetterQueues: readonly EmulatedQueue[];

  constructor(
    private readonly emulator: Emulator,
    private readonly queue: EmulatedQueue,
  ) {
    const { topology, queues, alarms, clock } = emulator;
    this.alarmsAtStart = new Map([...alarms.values()].map(({ alarm, state }) => [alarm, state]));
    this.deadLetterQueues = topology
      .all('queue')
      .filter((other) => other.arn !== queue.arn && topology.failuresInto(other).length > 0 && !other.metadata.backoff)
      .map(({ arn }) => queues.get(arn)!);

    const reminder = new Reminder(clock, () => this.takeSnapshot());
    emulator.listen(({ at }) => reminder.noLaterThan(at));
    this.takeSnapshot();
  }

  /** Draws the run from its start to the last thing that happened in it. */
  public draw(run: ChartedRun): DrillChart {
    this.takeSnapshot(run.events.at(-1)?.at);
    const snapshots = changesIn(this.snapshots.filter(({ at }) => at >= run.startedAt));
    const marks = [...run.marks, ...this.marksOfHarm(run)].sort((a, b) => a.at - b.at);
    return {
      points: thinOut(pointsOf(snapshots, run)),
      alarms: [...this.alarmsAtStart].map(([alarm, state]) => alarmTrack(run, alarm, state)),
      marks: marks.map(({ at, text }) => ({ at: run.secondsAt(at), text })),
    };
  }

  private marksOfHarm({ events }: ChartedRun): ChartedRun['marks'] {
    const parked = this.snapshots.find(({ deadLetters }) => deadLetters > 0);
    const expired = events.find(({ type }) => type === 'expired');
    return [
      ...(parked ? [{ at: parked.at, text: 'first dead letter' }] : []),
      ...(expired ? [{ at: expired.at, text: 'first message expires' }] : []),
    ];
  }

  private takeSnapshot(at = this.emulator.clock.now): void {
    const { queue } = this;
    const deadLetters = this.deadLetterQueues.reduce((sum, { size }) => sum + size, 0);
    this.snapshots.push({ at, depth: queue.size, oldestArrival: queue.store.oldestArrival, deadLetters });
  }
}

/** Keeps the ends and each curve's peak, so that the chart agrees with the run's figures. */
function thinOut(points: readonly ChartPoint[]): ChartPoint[] {
  const stride = Math.ceil(points.length / MAX_POINTS);
  const peaks = (['depth', 'age', 'deadLetters'] as const).map((curve) =>
    points.reduce((best, point, index) => (point[curve] > points[best][curve] ? index : best), 0),
  );
  const firstDeadLetter = points.findIndex(({ deadLetters }) => deadLetters > 0);
  const landmarks = new Set([...peaks, firstDeadLetter].flatMap((index) => [index, index + 1]));
  const isAtEdge = (index: number): boolean => index < KEPT.atStart || index >= points.length - KEPT.atEnd;
  return points.filter((_, index) => isAtEdge(index) || landmarks.has(index) || index % stride === 0);
}

/** Leaves out the snapshots in which nothing had changed, except the last. */
function changesIn(snapshots: readonly Snapshot[]): Snapshot[] {
  return snapshots.filter(({ depth, oldestArrival, deadLetters }, index) => {
    if (index === 0 || index === snapshots.length - 1) return true;
    const previous = snapshots[index - 1];
    return depth !== previous.depth || oldestArrival !== previous.oldestArrival || deadLetters !== previous.deadLetters;
  });
}

/** Age grows until the oldest message leaves and then drops at once, so such a moment gets two points. */
function pointsOf(snapshots: readonly Snapshot[], run: ChartedRun): ChartPoint[] {
  const pointAt = (time: number, { depth, oldestArrival, deadLetters }: Snapshot): ChartPoint => ({
    at: run.secondsAt(time),
    depth,
    age: (time - (oldestArrival ?? time)) / 1000,
    deadLetters,
  });
  return snapshots.flatMap((snapshot, index) => {
    const previous = snapshots[index - 1];
    const oldestLeft = previous?.oldestArrival !== undefined && previous.oldestArrival !== snapshot.oldestArrival;
    const point = pointAt(snapshot.at, snapshot);
    return oldestLeft ? [pointAt(snapshot.at, previous), point] : [point];
  });
}

function alarmTrack(run: ChartedRun, alarm: Alarm, stateAtStart: AlarmState): AlarmTrack {
  const changes = run.events.flatMap((event) => {
    if (event.type !== 'alarm-changed' || event.alarm !== alarm) return [];
    return { at: Math.max(0, run.secondsAt(event.at)), state: event.state };
  });
  return { alarm: alarm.label, changes: [{ at: 0, state: stateAtStart }, ...changes] };
}
