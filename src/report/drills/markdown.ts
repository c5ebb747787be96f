import { DrillReport, drillsIn, groupByQueue, nameCure } from './report';
import { formatDuration } from '../../common/duration';
import { plural } from '../../common/text';
import { DrillResult, DrillVerdict, formatFigure, Outcome, outcomeOf } from '../../drills';
import { Finding } from '../../rules';
import { Queue } from '../../topology';
import { factsMarkdown } from '../facts';
import { fixWithLine } from '../findings/location';
import {
  escapeMarkdown,
  folded,
  markdownDocument,
  markdownItem,
  markdownTable,
  markdownWithCode,
  withinBudget,
} from '../formats/markdown';
import { IMPACT_TITLES } from '../impact-titles';

const MARKS: Readonly<Record<Outcome, string>> = { pass: '✅', error: '❌', warning: '⚠️', skipped: '➖' };

/** A pull request comment: a queue a row, the most harmful first, then each failure's cures and story. */
export function drillMarkdown(report: DrillReport): string {
  const { results } = report;
  const having = (verdict: DrillVerdict): DrillResult[] => results.filter((result) => result.verdict === verdict);
  const failed = having('fail');
  const skipped = having('skipped');
  const passed = having('pass');
  const reasons = skipped.map(({ queue, drill, summary }) => markdownItem(`${queue.label}, ${drill}: ${summary}`));
  const assumptions = [...new Set(results.flatMap((result) => result.assumptions))].map(markdownItem);
  const omitted = report.notDrilled.map(({ part, reason }) => markdownItem(`${part.label}: ${reason}.`));
  const rows = groupByQueue(results);
  return markdownDocument([
    `## Queue drills: ${failed.length} failed, ${passed.length} passed, ${skipped.length} skipped`,
    rows.size === 0 ? 'The templates have no work queue to drill.' : withinBudget(table(rows).split('\n'), 20_000),
    withinBudget(
      failed.map((result) => failure(result, report.curesOf(result))),
      32_000,
      '\n\n',
    ),
    skipped.length > 0 && folded('Why drills were skipped', withinBudget(reasons, 5000)),
    omitted.length > 0 && folded('Not drilled', withinBudget(omitted, 2000)),
    assumptions.length > 0 && folded('What the drills assume', withinBudget(assumptions, 5000)),
    factsMarkdown(report.facts),
  ]);
}

function table(rows: ReadonlyMap<Queue, readonly DrillResult[]>): string {
  const drills = drillsIn([...rows.values()].flat());
  const cell = (result?: DrillResult): string =>
    result ? `${MARKS[outcomeOf(result)]} ${escapeMarkdown(result.headline)}` : '';
  const body = [...rows].map(([queue, results]) => {
    const cells = drills.map((name) => cell(results.find(({ drill }) => drill === name)));
    return [escapeMarkdown(queue.label), ...cells];
  });
  return markdownTable(['Queue', ...drills], body);
}

function failure(result: DrillResult, cures: readonly Finding[]): string {
  const { queue, drill, severity, impact, summary, figures, story, seed } = result;
  const grade = `_${IMPACT_TITLES[impact!]}, ${severity}._`;
  const steps = story.map(({ at, text }) => [formatDuration(at), escapeMarkdown(text)]);
  const measured = figures.map((figure) => `${figure.label}: **${formatFigure(figure)}**`);
  return markdownDocument([
    `**${MARKS[severity!]} ${escapeMarkdown(queue.label)} fails \`${drill}\`.** ${grade} ${escapeMarkdown(summary)}`,
    cures
      .map((cure) => `${markdownItem(`Cure ${nameCure(cure)}:`)} ${markdownWithCode(fixWithLine(cure.fix, cure.part))}`)
      .join('\n'),
    measured.length > 0 && `<sub>${measured.join(' · ')}</sub>`,
    steps.length > 0 &&
      folded(
        `The story in ${plural(steps.length, 'step')}, replayed by <code>--seed ${seed}</code>`,
        markdownTable(['After', 'What happens'], steps),
      ),
  ]).trimEnd();
}
