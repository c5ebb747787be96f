/** How the runs with a stopped and with a failing consumer both begin. */
import { OutageTraffic } from './traffic';
import { SENT_METRIC } from '../../../aws/sqs/metric-names';
import { AlarmBaseline, hasAlarmOnIdleness } from '../../harness/alarm-baseline';
import { metricNamesOf } from '../../harness/alarm-needs';
import { sendOneEachMinute } from '../../harness/healthy-traffic';
import { Pager } from '../../harness/pager';
import { DrillRun } from '../../harness/run';
import { Steps } from '../../harness/steps';

/** A run in which the consumer is broken. */
export interface Outage {
  readonly run: DrillRun;
  readonly consumerIs: 'stopped' | 'failing';
  /** Sends the messages that arrive during the outage. */
  readonly traffic: OutageTraffic;
  /** Collects the pages that the outage causes. */
  readonly pager: Pager;
}

/** Brings the run to the moment of the outage, and counts time from there. The caller then breaks the consumer. */
export function* beginOutage(run: DrillRun, consumerIs: Outage['consumerIs'], baseline: AlarmBaseline): Steps<Outage> {
  // A run starts with idle hours, so an alarm that fires on an idle queue is firing already. Healthy traffic clears it,
  // so that the outage can set it off again.
  if (hasAlarmOnIdleness(baseline)) yield* sendOneEachMinute(run, baseline.warmUpTime);

  run.startScenarioNow();
  run.mark(`consumer ${consumerIs}`);

  // Sending in ever larger lumps is quicker to run, but leaves minutes in which nothing arrives. Those would set off an
  // alarm on idleness or on the number sent, and would clear an alarm on a failing consumer's errors.
  const { topology, queue } = run.drilled;
  const hasAlarmOnSends = topology.alarmsOn(queue).some((alarm) => metricNamesOf(alarm).includes(SENT_METRIC));
  const needsSteadyTraffic = hasAlarmOnIdleness(baseline) || hasAlarmOnSends || consumerIs === 'failing';
  return {
    run,
    consumerIs,
    traffic: new OutageTraffic(run, needsSteadyTraffic ? 'every-minute' : 'growing-intervals'),
    // An alarm that fires under healthy traffic too does not count as a page.
    pager: new Pager(run, baseline.firesUnderLoad),
  };
}
