import { Command } from 'commander';
import type { StoreOptions } from '../../stores';

/** What `addForwardOptions` adds to a command's options. */
export type ForwardOptions = StoreOptions;

export function addForwardOptions(command: Command): Command {
  return command
    .option('--forward <URL>', 'send calls to S3 and other services to a local emulator, such as moto')
    .option('--forward-dynamodb', "send DynamoDB's calls there too")
    .on('option:forward-dynamodb', () => command.setOptionValue('forwardDynamoDb', true));
}
