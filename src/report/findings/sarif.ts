import { relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Location, Log, Notification, Result, Suppression } from 'sarif';
import { locate } from './location';
import { CheckReport } from './report';
import { describeUnbuilt } from '../../common/file-account';
import { isInside } from '../../common/paths';
import { Finding, RULES } from '../../rules';
import { Part } from '../../topology';
import { factLines } from '../facts';
import { jsonDocument } from '../formats/json';

const LEVELS = { error: 'error', warning: 'warning', info: 'note' } as const;

/** SARIF 2.1.0. Waived and baselined findings are suppressed results, and what was not checked is a notification. */
export function findingsSarif(report: CheckReport, version: string | undefined): string {
  const { findings, waived, baselined } = report.result;
  const rules = RULES.map(({ id, severity, summary, explanation }) => ({
    id,
    shortDescription: { text: summary },
    fullDescription: { text: explanation },
    help: { text: explanation },
    defaultConfiguration: { level: LEVELS[severity] },
  }));
  const notifications = notificationsOf(report);
  const executionSuccessful = notifications.every(({ level }) => level !== 'error');
  const log: Log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'cdk-safe-queues', version, rules } },
        invocations: [{ executionSuccessful, toolExecutionNotifications: notifications }],
        results: [
          ...findings.map((finding) => resultOf(finding)),
          ...waived.map((finding) => resultOf(finding, { kind: 'inSource', justification: finding.reason })),
          ...baselined.map((finding) => resultOf(finding, { kind: 'external', justification: 'In the baseline' })),
        ],
      },
    ],
  };
  return jsonDocument(log);
}

function notificationsOf({ result, files, whyUnjudged }: CheckReport): Notification[] {
  const notice = (level: Notification.level, text: string, locations?: Location[]): Notification => ({
    level,
    message: plainText(text),
    locations,
  });
  const inFile = (path: string): Location[] => [{ physicalLocation: { artifactLocation: { uri: uriOf(path) } } }];
  return [
    ...(whyUnjudged === undefined ? [] : [notice('error', whyUnjudged)]),
    ...files.unreadable.map(({ path, message }) => notice('error', message, inFile(path))),
    ...files.unbuilt.map((project) => notice('warning', describeUnbuilt(project), inFile(project.path))),
    ...result.notChecked.map(({ part, reason }) => notice('note', `Not checked: ${reason}`, [locationOf(part)])),
    ...factLines(result.facts).map((line) => notice('note', line)),
  ];
}

function resultOf(
  { rule, severity, part, property, message, fix, fingerprint }: Finding,
  suppression?: Suppression,
): Result {
  return {
    ruleId: rule,
    level: LEVELS[severity],
    message: plainText(`${message} Fix: ${fix}`),
    locations: [locationOf(part, property)],
    partialFingerprints: { 'finding/v1': fingerprint },
    suppressions: suppression ? [suppression] : [],
  };
}

function locationOf(part: Part, property?: string): Location {
  const { resource, stack, constructPath, source, ...inTemplate } = locate(part, property);
  // Code scanning shows a result only in a file of the repository, which build output is not.
  const { file, line = 1 } = source ?? inTemplate;
  return {
    physicalLocation: { artifactLocation: { uri: uriOf(file) }, region: { startLine: line } },
    logicalLocations: [
      { name: resource, fullyQualifiedName: constructPath ?? `${stack}/${resource}`, kind: 'resource' },
    ],
  };
}

/** Relative to the working directory where it can be, as code scanning needs. */
function uriOf(file: string): string {
  if (!isInside('.', file)) return pathToFileURL(file).href;
  return relative('.', file).split(sep).map(encodeURIComponent).join('/');
}

/** In a SARIF message, square brackets make a link. */
function plainText(text: string): { text: string } {
  return { text: text.replace(/[\\[\]]/g, '\\$&') };
}
