import { longestAlarmWindow, metricNamesOf } from './alarm-needs';
import { DrilledQueue } from './drilled-queue';
import { sendOneEachMinute } from './healthy-traffic';
import { DrillRun } from './run';
import { Steps } from './steps';
import { SENT_METRIC } from '../../aws/sqs/metric-names';
import { HOUR, MINUTE } from '../../common/duration';

const LONGEST_HEALTHY_TRAFFIC = 2 * HOUR;

/**
 * What a queue's alarms do when nothing is wrong. An alarm that fires anyway tells nobody anything about a fault, so
 * drills do not count it as a page. Alarms are given by ARN.
 */
export interface AlarmBaseline {
  /** Whether there is any alarm that a run could set off. */
  readonly hasAlarms: boolean;
  /** The alarms that fire while healthy messages flow. */
  readonly firesUnderLoad: ReadonlySet<string>;
  /** The alarms that fire while healthy messages flow, or while no messages come. */
  readonly firesUnderLoadOrIdle: ReadonlySet<string>;
  /** The seconds of healthy traffic that it takes for every alarm to have seen it. */
  readonly warmUpTime: number;
}

const NO_ALARMS: AlarmBaseline = {
  hasAlarms: false,
  firesUnderLoad: new Set(),
  firesUnderLoadOrIdle: new Set(),
  warmUpTime: 0,
};

const baselines = new WeakMap<DrilledQueue, AlarmBaseline>();

/** The baseline is measured once for each queue, and shared by its drills. */
export function* alarmBaselineOf(drilled: DrilledQueue): Steps<AlarmBaseline> {
  const baseline = baselines.get(drilled) ?? (yield* measureBaseline(drilled));
  baselines.set(drilled, baseline);
  return baseline;
}

/** Whether some alarm fires only when no messages come. */
export function hasAlarmOnIdleness({ firesUnderLoad, firesUnderLoadOrIdle }: AlarmBaseline): boolean {
  return firesUnderLoadOrIdle.size > firesUnderLoad.size;
}

/** The ARNs of the alarms that have fired in the run, including the idle hours before its scenario began. */
export function alarmsFiredSoFar({ emulator }: DrillRun): Set<string> {
  const fired = [...emulator.alarms.values()].filter(({ firedAt }) => firedAt !== undefined);
  return new Set(fired.map(({ alarm }) => alarm.arn));
}

/** Runs healthy traffic and then no traffic, and notes which alarms fire. */
function* measureBaseline(drilled: DrilledQueue): Steps<AlarmBaseline> {
  const alarmWindow = longestAlarmWindow(drilled.topologyFor({ withAlarms: true, withoutChart: true }));
  if (alarmWindow === 0) return NO_ALARMS;
  const warmUpTime = Math.min(alarmWindow, LONGEST_HEALTHY_TRAFFIC) + MINUTE;
  const run = new DrillRun(drilled, { withAlarms: true });

  yield* sendOneEachMinute(run, warmUpTime);
  const firedUnderLoad = run.events.flatMap((event) =>
    event.type === 'alarm-changed' && event.state === 'ALARM' ? event.alarm.arn : [],
  );
  const firesUnderLoad = new Set([...alarmsOnSendsAlone(drilled), ...firedUnderLoad]);

  yield* run.waitUntil(() => false);
  const firesUnderLoadOrIdle = new Set([...firesUnderLoad, ...alarmsFiredSoFar(run)]);
  return { hasAlarms: true, firesUnderLoad, firesUnderLoadOrIdle, warmUpTime };
}

/** A consumer's fault does not change how much is sent, so if one of these alarms fires, the load set it off. */
function alarmsOnSendsAlone({ topology, queue }: DrilledQueue): string[] {
  return topology
    .alarmsOn(queue)
    .filter((alarm) => metricNamesOf(alarm).every((name) => name === SENT_METRIC))
    .map(({ arn }) => arn);
}
