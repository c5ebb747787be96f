import { createColors } from 'picocolors';
import { fixWithLine } from './findings/location';
import { jsonDocument } from './formats/json';
import { folded, markdownDocument, markdownItem, markdownWithCode, withinBudget } from './formats/markdown';
import { textDocument } from './formats/text';
import { plural, printable } from '../common/text';
import { Change, Diff, Effect, EFFECTS, isUnsafe } from '../diff';
import { factsBlock, factsJson, factsMarkdown } from './facts';

/** How the changes of each effect are shown. `budget` is the most characters that they take in Markdown. */
const SECTIONS = {
  unsafe: { title: 'Unsafe', sign: '✗', colour: 'red', emoji: '❌', budget: 30_000 },
  worse: { title: 'Worse', sign: '!', colour: 'yellow', emoji: '⚠️', budget: 12_000 },
  better: { title: 'Better', sign: '✓', colour: 'green', emoji: '✅', budget: 8000 },
  neutral: { title: 'Also changed', sign: '·', colour: 'dim', emoji: '', budget: 8000 },
} as const;

export function diffText(diff: Diff, coloured: boolean): string {
  const colours = createColors(coloured);
  const sections = byEffect(diff).map(([effect, changes]) => {
    const { title, sign, colour } = SECTIONS[effect];
    const lines = [colours.bold(title)];
    for (const { part, message, fix } of changes) {
      lines.push(`  ${colours[colour](sign)} ${printable(message)}`);
      if (fix) lines.push(colours.dim(`    Fix: ${printable(fixWithLine(fix, part))}`));
    }
    return lines.join('\n');
  });
  const gaps = gapsOf(diff).map((gap) => `  ? ${printable(gap)}`);
  if (gaps.length > 0) sections.push([colours.bold('Not compared'), ...gaps].join('\n'));
  return textDocument([...sections, factsBlock(diff.facts ?? []), `${tally(diff)}. ${queuesAtRisk(diff)}`]);
}

export function diffMarkdown(diff: Diff): string {
  const item = ({ part, message, fix }: Change): string =>
    markdownItem(message) + (fix ? `<br>_Fix:_ ${markdownWithCode(fixWithLine(fix, part))}` : '');
  const sections = byEffect(diff).map(([effect, changes]) => {
    const { title, emoji, budget } = SECTIONS[effect];
    const list = withinBudget(changes.map(item), budget);
    return effect === 'neutral' ? folded(`${title} (${changes.length})`, list) : `### ${emoji} ${title}\n\n${list}`;
  });
  const gaps = gapsOf(diff).map(markdownItem);
  return markdownDocument([
    `## Queue diff: ${tally(diff).toLowerCase()}`,
    queuesAtRisk(diff),
    ...sections,
    gaps.length > 0 && folded(`Not compared (${gaps.length})`, withinBudget(gaps, 4000)),
    factsMarkdown(diff.facts ?? []),
  ]);
}

export function diffJson(diff: Diff): string {
  const place = ({ logicalId, source }: Change['part']): object => ({
    resource: logicalId,
    stack: source.stack,
    file: source.file,
    source: source.code?.(),
  });
  return jsonDocument({
    version: 1,
    unsafe: isUnsafe(diff),
    changes: diff.changes.map(({ kind, effect, part, properties: _, consequence: __, ...rest }) => ({
      kind,
      effect,
      ...place(part),
      ...rest,
    })),
    notCompared: diff.notCompared.map(({ part, reason }) => ({ ...place(part), reason })),
    unread: diff.unread ?? [],
    ...factsJson(diff.facts ?? []),
  });
}

function byEffect({ changes }: Diff): [Effect, Change[]][] {
  const groups = EFFECTS.map((effect): [Effect, Change[]] => [
    effect,
    changes.filter((change) => change.effect === effect),
  ]);
  return groups.filter(([, members]) => members.length > 0);
}

function gapsOf({ notCompared, unread = [] }: Diff): string[] {
  return [
    ...unread.map((path) => `${path}: it could not be read`),
    ...notCompared.map(({ part, reason }) => `${part.label}: ${reason}`),
  ];
}

function tally(diff: Diff): string {
  const counts = byEffect(diff).map(([effect, changes]) => `${changes.length} ${effect}`);
  const open = diff.notCompared.length > 0 ? `; ${diff.notCompared.length} not compared` : '';
  if (!diff.unread?.length) return (counts.length > 0 ? counts.join(', ') : 'No change found') + open;
  return `Incomplete: ${[`${plural(diff.unread.length, 'file')} could not be read`, ...counts].join(', ')}`;
}

function queuesAtRisk({ changes, unread }: Diff): string {
  const unsafe = changes.filter(({ effect }) => effect === 'unsafe');
  const lost = unsafe.filter(({ kind }) => kind === 'deleted' || kind === 'replaced');
  if (lost.length === 0) return `No queue is deleted or replaced${unread?.length ? ' in the rest' : ''}.`;
  return `${plural(lost.length, 'queue is', 'queues are')} deleted or replaced.`;
}
