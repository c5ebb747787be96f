import { Command, Option } from 'commander';
import { addToList } from './shared';

/** What `addConnectionOptions` adds to a command's options. */
export interface ConnectionFlags {
  readonly profile?: string;
  readonly endpointUrl?: string;
}

/** Adds `--profile` and `--endpoint-url`. Each command has its own words for `--region`. */
export function addConnectionOptions(command: Command): Command {
  return command
    .option('--profile <name>', 'a profile from the AWS config files')
    .option('--endpoint-url <url>', 'a server other than AWS, such as `serve`');
}

/** Adds a `--deployed` option, and the options that only it needs. */
export function addDeployed(command: Command, deployed: Option): Command {
  return addConnectionOptions(command.addOption(deployed)).hook('preAction', () => {
    const { deployed: isAsked, profile, endpointUrl } = command.opts();
    if (!isAsked && (profile ?? endpointUrl) !== undefined) {
      command.error('error: --profile and --endpoint-url are for --deployed. Without it, no account is read.');
    }
  });
}

export function deployedStacksOption(): Option {
  const description = 'read this stack from your AWS account, in place of files; may be repeated';
  return new Option('--deployed <STACK>', description).argParser(addToList).conflicts(['fix', 'handlers']);
}
