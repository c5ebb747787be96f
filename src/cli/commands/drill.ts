/* eslint-disable @typescript-eslint/no-require-imports -- a format loads only when it is the one asked for */
import { Command, InvalidArgumentError, Option } from 'commander';
import { InputError } from '../../aws/errors';
import { SHARED_OPTIONS } from '../../common/option-rules';
import { firstFew } from '../../common/text';
import {
  DRILL_NAMES,
  drillableQueues,
  DrillName,
  DrillOptions,
  notDrilled,
  runDrills,
  withProductionDrills,
} from '../../drills';
import type { OwnCodeResults } from '../../own-code/drills';
import { DrillReport, Strictness } from '../../report/drills/report';
import { DrillTextOptions } from '../../report/drills/text';
import { checkOptionsOf, objectivesUnder } from '../../settings';
import { Queue, Topology } from '../../topology';
import { SEVERITIES } from '../../topology/severity';
import { Io, usesColour } from '../io';
import { addDeployed, deployedStacksOption } from '../options/aws';
import { addHandlerFlags, HandlerFlags, requireHandlers, samplesInFlags } from '../options/handlers';
import { addInputs, InputOptions, readInputsOrDeployed } from '../options/inputs';
import { numberBy } from '../options/numbers';
import { addObjectives, ObjectiveFlags, objectivesInFlags } from '../options/objectives';
import { requireQueue } from '../options/queues';
import { addOpposites } from '../options/settings';
import { addToList, completeOption, formatOption, seedOption } from '../options/shared';
import { Progress } from '../progress';
import { reportUnread } from '../unread';

const QUEUES_NAMED = 5;

const FORMATS: Readonly<Record<string, (report: DrillReport, options: DrillTextOptions) => string>> = {
  text: (report, options) => require('../../report/drills/text').drillText(report, options),
  json: (report) => require('../../report/drills/json').drillJson(report),
  junit: (report) => require('../../report/drills/junit').drillJunit(report),
  markdown: (report) => require('../../report/drills/markdown').drillMarkdown(report),
  html: (report) => require('../../report/drills/html').drillHtml(report),
};

interface Options
  extends HandlerFlags, InputOptions, ObjectiveFlags, Strictness, Pick<DrillOptions, 'seed' | 'burst' | 'rate'> {
  readonly drill?: readonly DrillName[];
  readonly queue?: readonly string[];
  readonly format: string;
  readonly verbose?: boolean;
  readonly allowEmpty?: boolean;
}

export function defineDrill(command: Command, io: Io): void {
  command.description('Show what happens to messages when things go wrong, and who is told. Exits with 1 on an error.');
  const failOn = new Option('--fail-on <SEVERITY>', 'the least severity that fails');
  addInputs(command)
    .option('--drill <NAME>', `only this drill: ${DRILL_NAMES.join(', ')}; may be repeated`, addDrills)
    .option('--queue <NAME>', 'only this queue, by label, logical ID or name; may be repeated', addToList);
  addHandlerFlags(command);
  addObjectives(command)
    .addOption(failOn.choices([...SEVERITIES, 'never']).default('error'))
    .option('--fail-on-not-checked', 'also fail when a drill is skipped, or something is not drilled')
    .option('--allow-empty', 'pass when the templates hold nothing to drill')
    .option('--burst <MESSAGES>', 'the size of a burst (default: 100)', numberBy(SHARED_OPTIONS.burst))
    .option(
      '--rate <MESSAGES>',
      'messages a second during an outage (default: one a minute)',
      numberBy(SHARED_OPTIONS.rate),
    )
    .addOption(completeOption())
    .addOption(seedOption('the same seed replays the same runs').default(1))
    .addOption(formatOption(Object.keys(FORMATS)))
    .option('--verbose', 'tell every drill, with its figures and story')
    .action((paths: string[], options: Options) => run(paths, options, io));
  addDeployed(command, deployedStacksOption());
  addOpposites(command);
}

async function run(paths: string[], options: Options, io: Io): Promise<void> {
  requireHandlers(options);
  const { seed, burst, rate, settings, failOn, failOnNotChecked } = options;
  const flagged = objectivesInFlags(options);
  const objectives = objectivesUnder(settings, flagged);
  const { topology, files } = await readInputsOrDeployed(paths, options, io, objectives);
  const queues = chooseQueues(topology, options.queue);
  for (const name of Object.keys(flagged.perQueue!)) requireQueue(name, drillableQueues(topology), `${name}=…`);
  const progress = new Progress(io.stderr, 'Drilling', queues.length);
  const drillOptions: DrillOptions = {
    ...objectives,
    seed,
    burst,
    rate,
    queues,
    drills: options.drill,
    charts: options.format === 'html',
    onProgress: (done, _total, { label }) => progress.update(done, label),
  };
  const { results: byDefault, untried } = options.handlers
    ? await drillHandlers(topology, drillOptions, options)
    : { results: runDrills(topology, drillOptions), untried: [] };
  const results = withProductionDrills(byDefault, topology, {
    ...drillOptions,
    queues: options.queue && queues,
    ranOwnCode: Boolean(options.handlers),
  });
  progress.clear();

  const format = FORMATS[options.format];
  const judging = { ...checkOptionsOf(settings), failOn, failOnNotChecked, objectives: { ...objectives, burst } };
  const choice = { queues: options.queue && queues, drills: options.drill };
  const report = new DrillReport(topology, results, judging, choice);
  io.stdout.write(format(report, { coloured: usesColour(io), verbose: options.verbose }));
  const leavesGaps = options.queue === undefined && notDrilled(topology).length + files.unbuilt.length > 0;
  const fails = results.some((result) => report.fails(result)) || (failOnNotChecked && leavesGaps);
  io.exitCode = fails ? 1 : 0;
  reportUnread(files, io);

  if (untried.length > 0 && !fails) {
    const labels = firstFew(
      untried.map(({ label }) => label),
      QUEUES_NAMED,
    );
    throw new InputError(`the code that consumes ${labels} was not drilled; the report says why. That is not a pass.`);
  }
  const mayBeEmpty = options.allowEmpty && results.length === 0 && !leavesGaps;
  const judgedAny = results.some(({ verdict, lacksOnlySubscribers }) => verdict !== 'skipped' || lacksOnlySubscribers);
  if (!mayBeEmpty && !judgedAny) {
    const cause = results.length === 0 ? 'there is nothing to drill' : 'every drill was skipped';
    throw new InputError(`${cause}, so nothing was judged. That is not a pass.`);
  }
}

function drillHandlers(topology: Topology, drillOptions: DrillOptions, options: Options): Promise<OwnCodeResults> {
  const { drillOwnCode } = require('../../own-code/drills') as typeof import('../../own-code/drills');
  const { settings, forward, forwardDynamoDb } = options;
  const samplesOf = samplesInFlags(options, drillableQueues(topology));
  return drillOwnCode(topology, drillOptions, { settings, forward, forwardDynamoDb, samplesOf });
}

function addDrills(text: string, earlier: readonly DrillName[] = []): DrillName[] {
  const names = text.split(',').map((name) => DRILL_NAMES.find((known) => known === name.trim()));
  if (names.includes(undefined)) throw new InvalidArgumentError(`The drills are ${DRILL_NAMES.join(', ')}.`);
  return [...earlier, ...(names as DrillName[])];
}

function chooseQueues(topology: Topology, names: readonly string[] | undefined): readonly Queue[] {
  const all = drillableQueues(topology);
  if (!names) return all;
  const chosen = new Set(names.flatMap((name) => requireQueue(name, all, '--queue')));
  return all.filter((queue) => chosen.has(queue));
}
