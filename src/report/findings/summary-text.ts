/** Many findings, grouped by rule and cut to a length that a person will read. */
import { placeOf, resourceOf, ruleHeading } from './finding-text';
import { groupBy, runsOf } from '../../common/group-by';
import { firstFew, formatCount, printable } from '../../common/text';
import { Finding, RULES, Severity } from '../../rules';
import { Colours } from '../formats/text';
import { IMPACT_TITLES } from '../impact-titles';

const MOST_LINES = 230;
/** How many findings of one rule are shown. The first of these that fits is used, or else the last. */
const ALLOWANCES: readonly Readonly<Record<Severity, number>>[] = [
  { error: 20, warning: 5, info: 1 },
  { error: 10, warning: 3, info: 1 },
  { error: 10, warning: 1, info: 1 },
  { error: 6, warning: 1, info: 1 },
  { error: 4, warning: 1, info: 1 },
  { error: 2, warning: 1, info: 1 },
  { error: 1, warning: 1, info: 1 },
];
const MOST_NAMES = 3;

/** A block for each rule, under the title of its impact. The findings come worst first, and keep that order. */
export function summaryBlocks(findings: readonly Finding[], colours: Colours): string[] {
  const sections = runsOf(findings, ({ impact }) => impact).map(([impact, ofImpact]) => ({
    title: colours.underline(IMPACT_TITLES[impact]),
    groups: [...groupBy(ofImpact, ({ severity, rule }) => `${severity} ${rule}`).values()],
  }));
  let blocks: string[] = [];
  for (const allowance of ALLOWANCES) {
    blocks = sections.flatMap(({ title, groups }) => [
      title,
      ...groups.map((group) => ruleBlock(group, allowance[group[0].severity], colours)),
    ]);
    if (blocks.join('\n\n').split('\n').length <= MOST_LINES) break;
  }
  return blocks;
}

function ruleBlock(group: readonly Finding[], allowed: number, colours: Colours): string {
  const [first] = group;
  const { summary } = RULES.find(({ id }) => id === first.rule)!;
  const lines = [`${ruleHeading(first, colours)} (${formatCount(group.length)}): ${summary}`];
  for (const [fix, sharing] of groupBy(group.slice(0, allowed), (finding) => finding.fix)) {
    // Of the findings that one fix covers, the first explains the others.
    const [explained, ...others] = sharing;
    const where = (finding: Finding): string => `${resourceOf(finding)}  ${colours.dim(placeOf(finding))}`;
    lines.push(`  ${where(explained)}`, `    ${printable(explained.message)}`, `    Fix: ${printable(fix)}`);
    lines.push(...others.map((finding) => `    Same fix: ${where(finding)}`));
  }
  const rest = group.slice(allowed).map(({ part }) => printable(part.label));
  if (rest.length > 0) lines.push(`  Also ${firstFew(rest, MOST_NAMES)}: see --rule ${first.rule}`);
  return lines.join('\n');
}
