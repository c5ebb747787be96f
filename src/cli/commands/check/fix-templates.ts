/** `check --fix`. Only a run with that flag loads this module. */
import { relative } from 'node:path';
import { FixOptions } from './fix-options';
import { parseArn } from '../../../aws/arn';
import { InputError } from '../../../aws/errors';
import { printable } from '../../../common/text';
import { AlertTarget } from '../../../repair/edits/site';
import { writeChanges } from '../../../repair/files';
import { RepairJob } from '../../../repair/job';
import { patchOf } from '../../../repair/patch';
import { planRepairs } from '../../../repair/plan';
import { repairFields } from '../../../repair/report/json';
import { repairText } from '../../../repair/report/text';
import { readUnder } from '../../../settings';
import { ReadHooks, Reading, topologyOfStacks } from '../../../template';
import { Io } from '../../io';
import { InputOptions } from '../../options/inputs';
import { Progress } from '../../progress';

const EMAIL = /^[^\s@,;:<>"{}$]+@[^\s@,;:<>"{}$]+\.[^\s@,;:<>"{}$.]+$/;
const TOPIC_ARN = /^arn:aws[a-z-]*:sns:[a-z]+(-[a-z]+)+-\d+:\d{12}:[\w-]{1,256}$/;

export interface FixOutcome {
  readonly hasWritten: boolean;
  /** For the JSON report. */
  readonly fields: object;
}

/** Repairs what it can, and prints what it did. The report of the check is left to the caller. */
export function fixTemplates(
  reading: Reading,
  task: Pick<RepairJob, 'findings' | 'checkOptions' | 'failOn'>,
  options: FixOptions,
  io: Io,
): FixOutcome {
  const { topology } = reading;
  const { dryRun: isDryRun = false, format } = options;
  const alertsTo = options.alertsTo === undefined ? undefined : alertTargetOf(options.alertsTo);
  let progress: Progress | undefined;
  const plan = planRepairs({
    ...task,
    topology,
    alertsTo,
    isDryRun,
    topologyWith: rereaderOf(reading, options),
    onDrilled: (done, total) => (progress ??= new Progress(io.stderr, 'Drilling', total)).update(done),
  });
  progress?.clear();

  const patch = isDryRun ? patchOf(plan.changes, topology) : undefined;
  if (!isDryRun) writeChanges(plan.changes);
  const summary = repairText(plan, { isDryRun, alertsTo });
  if (format === 'text' && !patch) io.stdout.write(`${summary}\n`);
  else io.stderr.write(summary);
  if (patch && format === 'text') io.stdout.write(patch.text);
  const patchFolder = patch && relative(process.cwd(), patch.folder);
  if (patchFolder) {
    io.stderr.write(`A template lies outside this folder, so apply the patch in ${printable(patchFolder)}.\n`);
  }
  return { hasWritten: !isDryRun && plan.changes.length > 0, fields: repairFields(plan, patch?.text) };
}

function alertTargetOf(text: string): AlertTarget {
  if (EMAIL.test(text)) return { email: text };
  if (TOPIC_ARN.test(text)) return { topicArn: text };
  const isFifo = parseArn(text)?.service === 'sns' && text.endsWith('.fifo');
  throw new InputError(
    isFifo
      ? '--alerts-to names a FIFO topic, to which alarms cannot publish. Give a standard topic.'
      : '--alerts-to takes one e-mail address, or the ARN of a topic ' +
          'such as arn:aws:sns:eu-west-1:111122223333:alerts.',
  );
}

/** The first reading has given the settings' warnings. */
function rereaderOf({ stacks = [] }: Reading, options: InputOptions): RepairJob['topologyWith'] {
  const { settings, parameter: parameters, region, complete } = options;
  return (revisions) => {
    const revised = stacks.map((stack) => ({
      ...stack,
      document: revisions.get(stack.document.file) ?? stack.document,
      revisions,
    }));
    const read = (hooks: ReadHooks): Pick<Reading, 'topology'> => ({
      topology: topologyOfStacks(revised, { ...hooks, parameters, region }),
    });
    return readUnder(settings, read, { warn: () => undefined, complete }).topology;
  };
}
