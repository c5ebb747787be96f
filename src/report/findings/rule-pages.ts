import { RULE_GROUPS, RulePage } from '../../rules';
import { markdownDocument } from '../formats/markdown';
import { textDocument } from '../formats/text';

const INTRODUCTION =
  'An `error` means that the deploy fails, or that messages are lost, stuck, public, processed twice or fail unseen. ' +
  'A `warning` is a missing margin or hardening, and `info` is worth knowing. ' +
  'Each rule shows the highest severity that it gives. ' +
  '[Checks](../guides/checks.md) covers running them and waiving findings.';

const DIALECTS =
  "This page uses CloudFormation's names. A finding uses those of the tool that wrote the resource: " +
  "[CDK's props, or SAM's properties](../guides/checks.md#fixes-in-your-own-words).";

const RANKING =
  'Findings of one severity are ranked by impact: `broken` fails today, `lost` loses, parks or repeats messages ' +
  'on a bad day, `unseen` tells nobody in time, and `margin` holds with too little room.';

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
    INTRODUCTION,
    RANKING,
    DIALECTS,
    ...sections,
  ]);
}

function referenceEntry({ id, severity, impact, summary, explanation, drill }: RulePage): string[] {
  const drillName = drill ? `\`${drill}\`` : 'none';
  return [
    `### ${id}`,
    `**${summary}.** ${explanation}`,
    `Severity: ${severity}. Impact: ${impact}. Drill: ${drillName}.`,
  ];
}
