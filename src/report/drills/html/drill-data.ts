import { ChartData, Curves, DrillData, Moment, PageVerdict, QueueFact, RunData } from './data';
import { Pool } from './pool';
import { ChartPoint, DrillChart, DrillResult, DrillStoryLine, formatFigure, RunAccount } from '../../../drills';
import { IMPACT_TITLES } from '../../impact-titles';

/** What many drills have alike. */
export class SharedByDrills {
  readonly assumptions = new Pool<string>();
  readonly figures = new Pool<QueueFact>();
  readonly curves = new Pool<Curves>();
  readonly alarms = new Pool<string>();
}

/** @param cures Indexes into the page's findings. */
export function drillData(result: DrillResult, cures: readonly number[], shared: SharedByDrills): DrillData {
  const { drill, verdict, severity, impact, harm, headline, summary, seed, runs = [] } = result;
  const hidesLoss = harm !== 'lost' && runs.some((run) => run.severity && run.harms.includes('lost'));
  return {
    name: drill,
    verdict: severity === 'warning' ? severity : verdict,
    impact: impact && IMPACT_TITLES[impact],
    words: hidesLoss ? [headline, 'lost'] : [headline],
    summary: verdict === 'pass' ? undefined : summary,
    cures,
    runs: runs.map((run) => runData(run, result, shared)),
    assumptions: result.assumptions.map((sentence) => shared.assumptions.add(sentence)),
    seed,
  };
}

function runData(run: RunAccount, result: DrillResult, shared: SharedByDrills): RunData {
  const { title, harms, severity, isDeciding, remarks, figures, chart } = run;
  return {
    title,
    verdict: verdictOfRun(run, result),
    words: severity ? harms : harms.map((harm) => `${harm}?`),
    remarks,
    figures: figures.map((figure) => shared.figures.add([figure.label, formatFigure(figure)])),
    story: isDeciding && result.story.length > 0 ? result.story.map(moment) : undefined,
    chart: chart && chartData(chart, shared),
  };
}

/** A run without harm is a pass only if nothing that the drill rests on is unknown. */
function verdictOfRun({ severity, harms }: RunAccount, { isUnsettled }: DrillResult): PageVerdict {
  if (severity) return severity === 'error' ? 'fail' : 'warning';
  return harms.length > 0 || isUnsettled ? 'skipped' : 'pass';
}

function chartData({ points, alarms, marks }: DrillChart, shared: SharedByDrills): ChartData {
  const column = (name: keyof ChartPoint): number[] => points.map((point) => toMilliseconds(point[name]));
  return {
    curves: shared.curves.add([column('at'), column('depth'), column('deadLetters'), column('age')]),
    alarms: alarms.map(({ alarm, changes }) => [
      shared.alarms.add(alarm),
      changes.map(({ at, state }) => moment({ at, text: state })),
    ]),
    marks: marks.map(moment),
  };
}

function moment({ at, text }: DrillStoryLine): Moment {
  return [toMilliseconds(at), text];
}

function toMilliseconds(value: number): number {
  return Math.round(value * 1000) / 1000;
}
