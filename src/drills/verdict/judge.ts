import { gradeOf, gravestOf, outsideProduction } from './grade';
import { DrillEvidence, Observation } from './observation';
import { accountsOfRuns } from './run-accounts';
import { storyOfHarm } from './story';
import { describeObservations, describeUnknowns } from './summary';
import { Unknown } from '../../aws/unknown';
import { needsNoDlqYet } from '../../topology/unread-queues';
import { figuresOf } from '../figures';
import { DrilledQueue } from '../harness/drilled-queue';
import { DrillRun } from '../harness/run';
import { DrillName, DrillResult, DrillVerdict } from '../result';

/** A verdict, and what it rests on. Nothing in here depends on any text. */
interface Decision {
  readonly verdict: DrillVerdict;
  /** The observation that gives the result its harm and story. */
  readonly deciding: Observation | undefined;
  /** The observations of harm that no unknown could overturn. */
  readonly certain: readonly Observation[];
  /** The observations and the unknowns that the summary tells. */
  readonly told: readonly Observation[];
  readonly unknowns: readonly Unknown[];
}

/**
 * Turns a drill's evidence into its result.
 *
 * @param againstPassing Unknowns that keep the drill from passing, but could not excuse any harm.
 */
export function judge(
  drill: DrillName,
  drilled: DrilledQueue,
  { observations, measurements = {}, assumptions = [] }: DrillEvidence,
  againstPassing: readonly Unknown[],
): Omit<DrillResult, 'drill' | 'queue' | 'seed'> {
  const { absentFromProduction, redrivesOnlyInProduction } = drilled.queue;
  const mayLackDlq = redrivesOnlyInProduction || needsNoDlqYet(drilled.queue, drilled.topology);
  const sparesProduction = absentFromProduction || (mayLackDlq && drill === 'poison');
  const graded = sparesProduction ? observations.map((each) => outsideProduction(each)) : observations;
  const decision = decide(drill, graded, drilled.unknowns.aboutEverything, againstPassing);
  const { verdict, deciding, certain, told } = decision;
  const run = deciding?.run;
  const shortcuts = told.flatMap((observation) => observation.run?.assumptions ?? []);
  return {
    verdict,
    ...(verdict === 'fail' && gradeOf(deciding!, drill)),
    harm: deciding?.harm,
    harms: [...new Set(observations.flatMap(({ harm }) => harm ?? []))],
    isUnsettled: decision.unknowns.length > 0 && (verdict === 'skipped' || deciding!.severity === 'warning'),
    ...(lacksOnlySubscribers(decision) && { lacksOnlySubscribers: true }),
    headline: headlineOf(decision),
    summary: summaryOf(decision, observations),
    figures: figuresOf(measurements),
    assumptions: [...new Set([...assumptionsOnWorkers(run), ...assumptions, ...shortcuts])],
    story: verdict === 'fail' ? storyOfHarm(deciding!) : [],
    ...(drilled.options.charts && {
      runs: accountsOfRuns(drill, graded, measurements, {
        deciding,
        certain,
        summarised: verdict === 'pass' ? [] : told,
      }),
    }),
  };
}

/**
 * A drill fails if it saw harm that no unknown could overturn. Otherwise it is skipped if anything that it rests on
 * is unknown, and passes if nothing is.
 */
function decide(
  drill: DrillName,
  observations: readonly Observation[],
  aboutEverything: readonly Unknown[],
  againstPassing: readonly Unknown[],
): Decision {
  const isCertainHarm = ({ harm, unknowns = [] }: Observation): boolean =>
    harm !== undefined && unknowns.length === 0 && aboutEverything.length === 0;
  const certain = observations.filter(isCertainHarm);
  const certainHarm = gravestOf(certain, drill);
  const suspectedHarms = observations.filter((each) => each.harm && !isCertainHarm(each));
  const unknowns = [...aboutEverything, ...againstPassing, ...unknownsIn(observations)];

  if (certainHarm) {
    const explanation = observations.filter((each) => isCertainHarm(each) || each.isContext);
    const told = [...explanation, ...suspectedHarms];
    // Nothing is worse than an error, but behind a warning any unknown may hide one.
    const open = certainHarm.severity === 'warning' ? unknowns : unknownsIn(suspectedHarms);
    return { verdict: 'fail', deciding: certainHarm, certain, told, unknowns: open };
  }
  const deciding = gravestOf(suspectedHarms, drill) ?? observations.find(({ run }) => run);
  return { verdict: unknowns.length > 0 ? 'skipped' : 'pass', deciding, certain, told: observations, unknowns };
}

function lacksOnlySubscribers({ verdict, deciding, unknowns }: Decision): boolean {
  const isOnSubscribers = ({ cause }: Unknown): boolean =>
    cause.kind === 'topic-outside' || cause.kind === 'subscribers-elsewhere';
  return verdict === 'skipped' && !deciding?.harm && unknowns.every(isOnSubscribers);
}

function unknownsIn(observations: readonly Observation[]): Unknown[] {
  return observations.flatMap(({ unknowns = [] }) => unknowns);
}

function headlineOf({ verdict, deciding }: Decision): string {
  if (verdict === 'pass') return 'pass';
  if (!deciding?.harm) return 'unknown';
  return verdict === 'fail' ? deciding.harm : `${deciding.harm}?`;
}

function summaryOf({ verdict, told, unknowns }: Decision, all: readonly Observation[]): string {
  const account = describeObservations(told, all);
  const ifSkipped = account.length > 0 ? 'This is not certain' : 'Not run';
  const endsInSuspicion = Boolean(told.at(-1)?.harm && told.at(-1)?.unknowns?.length);
  const ifFailed = endsInSuspicion ? 'That last part is not certain' : 'The rest of the drill is not certain';
  const caution = verdict === 'fail' ? ifFailed : ifSkipped;
  return [...account, ...describeUnknowns(caution, unknowns)].join(' ');
}

function assumptionsOnWorkers(run: DrillRun | undefined): string[] {
  if (!run || run.consumers.workers.length === 0) return [];
  return run.drilled.workers.length > 0
    ? ['A modelled worker stands for the program that polls.']
    : ['No consumer is in these templates, so a modelled worker polls.'];
}
