import { RULE_GROUPS, RulePage } from '../../rules';
import { markdownDocument, markdownTable } from '../formats/markdown';
import { textDocument, wrapText } from '../formats/text';

const PAGE_WIDTH = 120;

const INTRODUCTION =
  'These are the rules that [`check`](../guides/checks.md) applies. ' +
  'Under each name are its highest severity, its impact, and any [drill](../guides/drills.md) that shows the fault. ' +
  'Findings are sorted by severity, then by impact.';

const SEVERITY_TABLE = markdownTable(
  ['Severity', 'Meaning'],
  [
    ['error', 'The deploy fails, or messages are lost, stuck, public, repeated or fail unnoticed'],
    ['warning', 'A margin or a protection is missing'],
    ['info', 'Worth knowing'],
  ],
);

const IMPACT_TABLE = markdownTable(
  ['Impact', 'Meaning'],
  [
    ['broken', 'It fails today'],
    ['lost', 'A failure would lose, dead-letter or repeat messages'],
    ['unseen', 'Nobody would be told in time'],
    ['margin', 'It works, with too little room'],
  ],
);

/** What `check --explain` prints. */
export function rulePage({ id, severity, summary, explanation, drill }: RulePage): string {
  const paragraphs = [`${id} (${severity})`, `${summary}.`, explanation];
  if (drill) paragraphs.push(`The ${drill} drill shows it.`);
  return textDocument(paragraphs);
}

/** The rule reference, in Markdown. */
export function ruleReference(): string {
  const sections = Object.entries(RULE_GROUPS).flatMap(([heading, rules]) => [
    `## ${heading}`,
    ...rules.flatMap(referenceEntry),
  ]);
  return markdownDocument([
    '# Rules',
    '<!-- Generated from src/rules by `npx tsx scripts/rule-reference.ts`. -->',
    paragraph(INTRODUCTION),
    SEVERITY_TABLE,
    IMPACT_TABLE,
    ...sections,
  ]);
}

function referenceEntry({ id, severity, impact, summary, explanation, drill }: RulePage): string[] {
  const labels = [severity, impact, drill && `\`${drill}\``].filter(Boolean).join(', ');
  return [`### ${id}`, `_${labels}_`, paragraph(`**${summary}.** ${explanation}`)];
}

function paragraph(text: string): string {
  return wrapText(text, PAGE_WIDTH).join('\n');
}
