import { Command, Option } from 'commander';
import { InputError } from '../../../aws/errors';
import { InputOptions } from '../../options/inputs';

export interface FixOptions extends InputOptions {
  readonly format: string;
  readonly fix?: boolean;
  readonly dryRun?: boolean;
  readonly alertsTo?: string;
}

export function addFixOptions(command: Command): void {
  const fix = new Option('--fix', 'repair the findings that fail, in hand-written CloudFormation and SAM');
  command
    .addOption(fix.conflicts(['writeBaseline', 'explain', 'deployed']))
    .option('--dry-run', 'with --fix, print a patch and change no file')
    .option(
      '--alerts-to <EMAIL_OR_TOPIC_ARN>',
      "with --fix, whom new alarms tell (default: the template's alarm topic)",
    );
}

export function requireFixFlags({ fix, dryRun, alertsTo, format }: FixOptions): void {
  if (!fix && (dryRun || alertsTo !== undefined)) {
    throw new InputError(`${dryRun ? '--dry-run' : '--alerts-to'} is an option of --fix. Add --fix.`);
  }
  if (dryRun && format !== 'text' && format !== 'json') {
    throw new InputError(`--dry-run prints a patch, for which ${format} has no place. Use --format text or json.`);
  }
}
