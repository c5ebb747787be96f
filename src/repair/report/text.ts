import { DrillPair, drillPairsOf } from './drill-pairs';
import { describeObstacle } from './obstacle-wording';
import { groupBy } from '../../common/group-by';
import { formatCount, plural, printable, withoutLogCommands } from '../../common/text';
import { DRILL_NAMES } from '../../drills';
import { textTable } from '../../report/formats/text-table';
import { Finding } from '../../rules';
import { Edit } from '../change-summary';
import { AlertTarget } from '../edits/site';
import { PlannedChange, RepairPlan } from '../plan';

/** CloudFormation takes a larger template only from S3. */
const MAX_INLINE_BYTES = 51_200;

export interface RepairTextOptions {
  readonly isDryRun: boolean;
  readonly alertsTo?: AlertTarget;
}

export function repairText(plan: RepairPlan, options: RepairTextOptions): string {
  const sections = [
    ...plan.changes.map((change) => fileLines(change, plan, options)),
    drillLines(plan),
    leftLines(plan),
    [conclusion(plan, options), ...notes(plan, options)],
  ];
  const paragraphs = sections.filter((lines) => lines.length > 0).map((lines) => lines.map(printable).join('\n'));
  return withoutLogCommands(`${paragraphs.join('\n\n')}\n`);
}

function fileLines(
  { file, added, edits }: PlannedChange,
  { fixed }: RepairPlan,
  { isDryRun }: RepairTextOptions,
): string[] {
  return [
    `${isDryRun ? 'Would change' : 'Changed'} ${file}`,
    ...byRule(fixed.filter(({ part }) => part.source.file === file)).map((line) => `  fixed     ${line}`),
    ...edits.map((edit) => `  ${edit.action.padEnd(8)}  ${describeEdit(edit)}`),
    ...added.map((id) => `  added     ${id}`),
  ];
}

function describeEdit({ property, before, after }: Edit): string {
  return property + (after === undefined ? '' : ` to ${after}`) + (before === undefined ? '' : ` (was ${before})`);
}

function byRule(findings: readonly Finding[]): string[] {
  return [...groupBy(findings, ({ rule }) => rule)].map(
    ([rule, alike]) => `${rule} on ${[...new Set(alike.map(({ part }) => part.label))].join(', ')}`,
  );
}

function drillLines(plan: RepairPlan): string[] {
  const cellOf = (pair: DrillPair | undefined): string => {
    if (!pair) return '-';
    return pair.before === pair.after ? pair.after : `${pair.before ?? '-'} → ${pair.after}`;
  };
  const rows = drillPairsOf(plan).map(({ queue, pairs }) => [
    printable(queue.label),
    ...DRILL_NAMES.map((name) => cellOf(pairs.find(({ drill }) => drill === name))),
  ]);
  if (rows.length === 0) return [];
  const table = textTable(['Queue', ...DRILL_NAMES], rows).split('\n');
  return ['Drills, before → after', ...table.map((line) => `  ${line}`)];
}

/** Each reason is given once, above the findings that it holds for. */
function leftLines({ left }: RepairPlan): string[] {
  if (left.length === 0) return [];
  const reasons = [...groupBy(left, ({ obstacle }) => describeObstacle(obstacle))].flatMap(([reason, alike]) => [
    `  ${reason}`,
    ...byRule(alike.map(({ finding }) => finding)).map((line) => `    ${line}`),
  ]);
  return ['Left', ...reasons];
}

function conclusion({ changes, fixed, left }: RepairPlan, { isDryRun }: RepairTextOptions): string {
  if (fixed.length + left.length === 0) return 'No finding fails the check, so there is nothing to fix.';
  const all = plural(fixed.length + left.length, 'finding');
  if (changes.length === 0) return `Fixed none of ${all}, and changed no file.`;
  const verb = isDryRun ? 'Would fix' : 'Fixed';
  return `${verb} ${formatCount(fixed.length)} of ${all}. No new finding fails, and diff finds nothing unsafe.`;
}

/** What the next deployment needs that the last one did not. */
function notes({ changes }: RepairPlan, { alertsTo }: RepairTextOptions): string[] {
  const count = (text: string, word: string): number => text.split(word).length;
  const email = alertsTo && 'email' in alertsTo ? alertsTo.email : undefined;
  const subscribes = email && changes.some(({ before, after }) => count(after, email) > count(before, email));
  const outgrown = changes.filter(
    ({ before, after }) => Buffer.byteLength(before) <= MAX_INLINE_BYTES && Buffer.byteLength(after) > MAX_INLINE_BYTES,
  );
  return [
    ...(subscribes ? [`After the deploy, AWS mails ${email} a link. No alert arrives until someone confirms it.`] : []),
    ...outgrown.map(
      ({ file }) => `${file} grows past ${formatCount(MAX_INLINE_BYTES)} bytes, so deploy it through S3 (--s3-bucket).`,
    ),
  ];
}
