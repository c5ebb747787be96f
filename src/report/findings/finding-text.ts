import { createColors } from 'picocolors';
import { codeLineOf, locate } from './location';
import { printable } from '../../common/text';
import { Finding } from '../../rules';
import { Colours } from '../formats/text';

const COLOURS = { error: 'red', warning: 'yellow', info: 'cyan' } as const;

/** One finding in full. */
export function findingText(finding: Finding, colours = createColors(false)): string {
  return [
    `${ruleHeading(finding, colours)} ${resourceOf(finding)}`,
    `  ${colours.dim(placeOf(finding))}`,
    `  ${printable(finding.message)}`,
    `  Fix: ${printable(finding.fix)}`,
  ].join('\n');
}

export function ruleHeading({ severity, rule }: Finding, colours: Colours): string {
  return `${colours[COLOURS[severity]](severity)} ${colours.bold(rule)}`;
}

export function resourceOf({ part: { source } }: Finding): string {
  return printable(source.constructPath ?? source.logicalId);
}

export function placeOf({ part, property }: Finding): string {
  const codeLine = codeLineOf(part);
  if (codeLine) return printable(codeLine);
  const { file, line } = locate(part, property);
  return printable(line ? `${file}:${line}` : file);
}
