import { createColors } from 'picocolors';
import { acknowledgementsNote, adoptionNote, sourceLinesNote } from './cdk-notes';
import { filesBlock, unbuiltBlock } from './files-text';
import { findingText } from './finding-text';
import { notCheckedBlocks } from './not-checked-text';
import { CheckReport, countNotChecked } from './report';
import { summaryBlocks } from './summary-text';
import { plural } from '../../common/text';
import { SEVERITIES } from '../../rules';
import { factsBlock } from '../facts';
import { textDocument } from '../formats/text';

/** Up to this many findings are shown in full, and so are this many things that were not checked. */
const MOST_IN_FULL = 25;
const HOW_TO_SEE_MORE =
  'This is a summary. Add --rule RULE or --queue NAME for those findings in full, or --all for everything.';

export interface FindingsTextOptions {
  readonly coloured?: boolean;
  /** What is shown in full, however much there is of it. */
  readonly inFull?: 'findings' | 'everything';
}

/** For a terminal or a log: the findings, what was not checked, the files, and a count. */
export function findingsText(report: CheckReport, { coloured = false, inFull }: FindingsTextOptions = {}): string {
  const colours = createColors(coloured);
  const { findings, notChecked } = report.result;
  const isSummary = inFull === undefined && findings.length > MOST_IN_FULL;
  const isBrief = inFull !== 'everything';
  return textDocument([
    ...(isSummary ? summaryBlocks(findings, colours) : findings.map((finding) => findingText(finding, colours))),
    adoptionNote(findings),
    sourceLinesNote(findings),
    acknowledgementsNote(findings),
    isSummary && countNotChecked(report) > 0 ? colours.underline('Not checked') : '',
    unbuiltBlock(report.files, isBrief),
    ...notCheckedBlocks(notChecked, isSummary || (isBrief && notChecked.length > MOST_IN_FULL)),
    factsBlock(report.result.facts),
    filesBlock(report.files, isBrief),
    isSummary ? HOW_TO_SEE_MORE : '',
    colours.bold(totalsOf(report)),
  ]);
}

function totalsOf(report: CheckReport): string {
  const { findings, waived, baselined, queues } = report.result;
  const counts: string[] = [];
  for (const severity of SEVERITIES) {
    const count = findings.filter((finding) => finding.severity === severity).length;
    if (count > 0) counts.push(plural(count, severity === 'info' ? 'note' : severity));
  }
  const clauses = [counts.join(', ') || (report.whyUnjudged ? 'nothing was judged' : 'no findings')];
  const notChecked = countNotChecked(report);
  const { unreadable } = report.files;
  if (waived.length > 0) clauses.push(`${waived.length} waived`);
  if (baselined.length > 0) clauses.push(`${baselined.length} in the baseline`);
  if (notChecked > 0) clauses.push(`${notChecked} not checked`);
  if (unreadable.length > 0) clauses.push(`${plural(unreadable.length, 'file')} could not be read`);
  return `${plural(queues, 'queue')}: ${clauses.join('; ')}.`;
}
