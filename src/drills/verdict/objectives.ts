/** Judges a run against what the team needs. */
import { unknownsOfSilence } from './silence';
import { METRIC_WAKE_DELAY } from '../../aws/sqs/metric-names';
import { Unknown } from '../../aws/unknown';
import { formatDuration } from '../../common/duration';
import { Queue } from '../../topology';
import { Objective } from '../../topology/objectives';
import { Pager } from '../harness/pager';
import { DrillRun } from '../harness/run';
import { DrillSeverity } from '../result';

const OUT_OF_REACH =
  ` No alarm can meet that, since an idle queue may take ${formatDuration(METRIC_WAKE_DELAY)} to publish metrics ` +
  'again. Set a longer objective.';

/** A page came later than the objective allows. */
export interface LatePage {
  /** A whole sentence, to follow the one that tells of the page. */
  readonly text: string;
  readonly harm: 'late';
  readonly severity: DrillSeverity;
  readonly unknowns: readonly Unknown[];
}

/** Our default is only a guess at what a team needs, so missing it is no error. */
export function severityOfMiss({ isDefault }: Objective): DrillSeverity {
  return isDefault ? 'warning' : 'error';
}

/** As in "the objective of 1 h (--page-within)". */
export function describeObjective({ seconds, isDefault }: Objective, flag: '--page-within' | '--ride-out'): string {
  return `the ${isDefault ? 'default ' : ''}objective of ${formatDuration(seconds)} (${flag})`;
}

/**
 * It is undefined if the page came in time, or if none came.
 *
 * @param watched The queue whose alarms should have paged.
 * @param parkedAfter When a message was parked, if the time runs from then and not from the scenario's start.
 */
export function findLatePage(run: DrillRun, pager: Pager, watched: Queue, parkedAfter?: number): LatePage | undefined {
  const { pageWithin } = run.drilled.objectives;
  const since = parkedAfter ?? 0;
  const page = pager.firstPage(since);
  if (!page || page.after - since <= pageWithin.seconds) return undefined;

  // An earlier page that may have reached someone would have met the objective.
  const inTime = pager.pages.filter(({ after }) => after >= since && after - since <= pageWithin.seconds);
  const delay = parkedAfter === undefined ? '' : `${formatDuration(page.after - since)} after it was parked, and `;
  const advice = parkedAfter !== undefined && pageWithin.seconds <= METRIC_WAKE_DELAY ? OUT_OF_REACH : '';
  return {
    text: `That is ${delay}later than ${describeObjective(pageWithin, '--page-within')}.${advice}`,
    harm: 'late',
    severity: severityOfMiss(pageWithin),
    unknowns: [...inTime.flatMap(({ unknowns }) => unknowns), ...unknownsOfSilence(run, watched)],
  };
}
