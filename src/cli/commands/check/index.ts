import { Command, Option } from 'commander';
import { baselineFor, noteUnmatched, writeBaseline } from './baseline';
import { addFixOptions, FixOptions, requireFixFlags } from './fix-options';
import type { FixOutcome } from './fix-templates';
import { InputError } from '../../../aws/errors';
import { FileAccount } from '../../../common/file-account';
import { plural } from '../../../common/text';
import { findingsJson } from '../../../report/findings/json';
import { findingsJunit } from '../../../report/findings/junit';
import {
  CheckReport,
  CheckStrictness,
  failingFindings,
  hasCheckFailed,
  isEmpty,
} from '../../../report/findings/report';
import { rulePage } from '../../../report/findings/rule-pages';
import { findingsSarif } from '../../../report/findings/sarif';
import { findingsText, FindingsTextOptions } from '../../../report/findings/text';
import {
  check,
  CheckResult,
  narrowToQueues,
  narrowToRules,
  ruleIdIn,
  RulePage,
  RULES,
  SEVERITIES,
} from '../../../rules';
import { checkOptionsOf } from '../../../settings';
import type { Reading } from '../../../template';
import { requireAllRead } from '../../../template/files/unreadable';
import { Topology } from '../../../topology';
import { Io, usesColour } from '../../io';
import { addDeployed, deployedStacksOption } from '../../options/aws';
import { addInputs, readInputs, readInputsOrDeployed } from '../../options/inputs';
import { requireQueue } from '../../options/queues';
import { addOpposites } from '../../options/settings';
import { addToList, completeOption, formatOption } from '../../options/shared';

interface Options extends FixOptions, CheckStrictness {
  readonly format: 'text' | 'json' | 'sarif' | 'junit';
  readonly rule?: readonly string[];
  readonly queue?: readonly string[];
  readonly all?: boolean;
  readonly baseline?: string;
  readonly writeBaseline?: string;
  readonly explain?: string;
}

export function defineCheck(command: Command, io: Io): void {
  command.description(
    'Find queue settings that lose, repeat, strand or expose messages. Exits with 1 on a finding of severity error.',
  );
  const failOn = new Option('--fail-on <SEVERITY>', 'the least severity that fails');
  const accept = new Option('--write-baseline <FILE>', 'accept the present findings by writing them to this file');
  addInputs(command)
    .addOption(formatOption(['text', 'json', 'sarif', 'junit'], 'how to write the findings'))
    .option('--rule <RULE>', 'only the findings of this rule, in full; may be repeated', addRules)
    .option('--queue <NAME>', 'only the findings on this queue, in full; may be repeated', addToList)
    .option('--all', 'every finding and every file, in place of a summary')
    .addOption(failOn.choices([...SEVERITIES, 'never']).default('error'))
    .option('--fail-on-not-checked', 'also fail when something could not be checked')
    .option('--allow-empty', 'pass when the templates hold no queue or topic')
    .option('--baseline <FILE>', 'set aside the findings that this file lists')
    .addOption(accept.conflicts(['baseline', 'rule', 'queue']))
    .addOption(completeOption())
    .option('--explain <RULE>', 'describe a rule')
    .action(async (paths: string[], options: Options) => {
      if (options.explain !== undefined) io.stdout.write(rulePage(ruleCalled(options.explain)));
      else await run(paths, options, io, command.parent?.version());
    });
  addFixOptions(command);
  addDeployed(command, deployedStacksOption());
  addOpposites(command);
}

async function run(paths: string[], options: Options, io: Io, version: string | undefined): Promise<void> {
  requireFixFlags(options);
  const asFound = await readInputsOrDeployed(paths, options, io);
  const fix = options.fix ? repair(asFound, options, io) : undefined;
  // The report is of the files as they now are, and the first reading has given its warnings.
  const { topology, files } = fix?.hasWritten ? readInputs(paths, { ...options, warn: () => undefined }) : asFound;
  const checkOptions = checkOptionsOf(options.settings);
  const baseline =
    options.writeBaseline === undefined
      ? baselineFor(options.baseline, topology, files)
      : writeBaseline(options.writeBaseline, findingsToAccept(check(topology, checkOptions), files, options), io);
  const whole = check(topology, { ...checkOptions, baseline });

  const { failOn, failOnNotChecked } = options;
  const whyUnjudged = explainUnjudged(whole, files, options);
  const report: CheckReport = {
    result: narrow(whole, topology, options),
    files,
    whyUnjudged,
    failOn,
    failOnNotChecked,
  };
  const formats = {
    text: () => findingsText(report, { coloured: usesColour(io), inFull: inFull(options) }),
    json: () => findingsJson(report, fix?.fields),
    sarif: () => findingsSarif(report, version),
    junit: () => findingsJunit(report),
  };
  const hasPrintedPatch = options.dryRun && options.format === 'text';
  if (!hasPrintedPatch) io.stdout.write(formats[options.format]());
  if (baseline && options.writeBaseline === undefined) noteUnmatched(baseline, whole, io);
  requireComplete(files, whyUnjudged);
  if (hasCheckFailed(report)) io.exitCode = 1;
}

/** Repairs the findings that would fail this run. */
function repair(reading: Reading, options: Options, io: Io): FixOutcome {
  const { topology, files } = reading;
  const { failOn } = options;
  // A template that cannot be read may hold the very alarm or policy that seems to be missing.
  requireAllRead(files);
  const checkOptions = {
    ...checkOptionsOf(options.settings),
    baseline: baselineFor(options.baseline, topology, files),
  };
  const whole = check(topology, checkOptions);
  requireComplete(files, explainUnjudged(whole, files, options));
  const findings = failingFindings({ result: narrow(whole, topology, options), failOn });
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded only for --fix
  const { fixTemplates } = require('./fix-templates') as typeof import('./fix-templates');
  return fixTemplates(reading, { findings, checkOptions, failOn }, options, io);
}

/** A baseline of a part of the templates would drop the entries of the rest. */
function findingsToAccept(result: CheckResult, files: FileAccount, options: Options): CheckResult['findings'] {
  requireComplete(files, explainUnjudged(result, files, options));
  return result.findings;
}

function requireComplete(files: FileAccount, whyUnjudged: string | undefined): void {
  requireAllRead(files);
  if (whyUnjudged !== undefined) throw new InputError(whyUnjudged);
}

/** Undefined if something was judged, or if there is nothing to judge and the user allows that. */
function explainUnjudged(result: CheckResult, files: FileAccount, { allowEmpty }: Options): string | undefined {
  if (!isEmpty(result)) return undefined;
  const cause = `nothing was judged: no queue or topic was found in the ${plural(files.read.length, 'template')} read.`;
  const mayHideOne = [result.notChecked, files.unbuilt, files.unreadable].some((list) => list.length > 0);
  if (mayHideOne) return `${cause} What was not checked may hold one, so settle that first.`;
  return allowEmpty ? undefined : `${cause} Check the path, or add --allow-empty if there is none.`;
}

function narrow(whole: CheckResult, topology: Topology, { rule, queue }: Options): CheckResult {
  const result = rule ? narrowToRules(whole, rule) : whole;
  const queues = queue?.flatMap((name) => requireQueue(name, topology.all('queue'), '--queue', 'queue'));
  return queues ? narrowToQueues(result, queues, topology) : result;
}

function inFull({ all, rule, queue }: Options): FindingsTextOptions['inFull'] {
  if (all) return 'everything';
  return (rule ?? queue) ? 'findings' : undefined;
}

function addRules(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...text.split(',').map((id) => ruleCalled(id.trim()).id)];
}

function ruleCalled(id: string): RulePage {
  const rule = RULES.find((each) => each.id === ruleIdIn(id));
  if (rule) return rule;
  const ids = RULES.map((each) => each.id).join(', ');
  throw new InputError(`there is no rule named "${id}". The rules are: ${ids}.`);
}
