/** Sorts what a drill saw by the run that showed it, for a report that draws each run. */
import { gradeOf, gravestOf } from './grade';
import { Observation } from './observation';
import { describeObservations } from './summary';
import { groupBy } from '../../common/group-by';
import { FigureName, figuresOf, Measurements } from '../figures';
import { DrillRun } from '../harness/run';
import { DrillName, Harm, RunAccount } from '../result';

/** The parts that a drill's observations played in its verdict. */
export interface ObservationRoles {
  readonly deciding: Observation | undefined;
  /** The harm that no unknown could overturn. */
  readonly certain: readonly Observation[];
  /** Those whose sentences the reader has had already. */
  readonly summarised: readonly Observation[];
}

/** @param measurements The whole drill's. A figure that it withdrew, as resting on a guess, is left out of its runs. */
export function accountsOfRuns(
  drill: DrillName,
  observations: readonly Observation[],
  measurements: Measurements,
  roles: ObservationRoles,
): RunAccount[] {
  const [certain, summarised] = [new Set(roles.certain), new Set(roles.summarised)];
  const isWithdrawn = (name: FigureName): boolean => name in measurements && measurements[name] === undefined;

  const accounts = [...groupBy(observations, ({ run }) => run)].map(([run, own]): RunAccount => {
    const gravest = gravestOf(
      own.filter((each) => certain.has(each)),
      drill,
    );
    const harmful = gravest ? [gravest, ...own.filter((each) => certain.has(each))] : own;
    const untold = own.filter((each) => !summarised.has(each));
    return {
      title: run?.title ?? 'What the templates show',
      harms: [...new Set(harmful.flatMap(harmsOf))],
      severity: gravest && gradeOf(gravest, drill).severity,
      isDeciding: own.some((each) => each === roles.deciding),
      remarks: describeObservations(untold, untold).join(' '),
      figures: figuresOf(run?.measurements ?? {}).filter(({ name }) => !isWithdrawn(name)),
      chart: run && lastedAnyTime(run) ? run.chart?.draw(run) : undefined,
    };
  });
  return accounts.filter(({ remarks, figures, chart, harms }) => remarks || chart || figures.length + harms.length > 0);
}

/** `unseen` says only that nobody was told, which would hide that messages expired meanwhile. */
function harmsOf({ harm, endsInLoss, run }: Observation): Harm[] {
  if (harm === undefined) return [];
  const hidesLoss = harm === 'unseen' && (endsInLoss || run?.events.some(({ type }) => type === 'expired'));
  return hidesLoss ? [harm, 'lost'] : [harm];
}

function lastedAnyTime({ events, startedAt }: DrillRun): boolean {
  return (events.at(-1)?.at ?? startedAt) > startedAt;
}
