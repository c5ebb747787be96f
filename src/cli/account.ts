import { Io } from './io';
import { printable } from '../common/text';
import { Account } from '../deployed/account';
import type { ConnectionOptions } from '../dlq/sdk';

/**
 * Shows the account and the Regions on stderr, runs the work, and then says what could not be read.
 *
 * @param regionsIn The Regions that the work is about, if not just the configured one.
 */
export async function withAccount<T>(
  io: Io,
  { region, profile, endpointUrl }: ConnectionOptions,
  work: (account: Account) => Promise<T>,
  regionsIn: (account: Account) => readonly string[] = () => [],
): Promise<T> {
  const say = (line: string): void => void io.stderr.write(`${printable(line)}\n`);
  const account = await Account.open({ region, profile, endpointUrl });
  try {
    const regions = [...new Set(regionsIn(account))].join(', ') || account.region;
    say(`Account   ${account.id}`);
    say(`Region    ${account.endpoint ? `${regions}, at ${account.endpoint}` : regions}`);
    const result = await work(account);
    for (const failure of account.describeFailures()) say(`warning: ${failure}. What rests on that is not checked.`);
    return result;
  } finally {
    await account.close();
  }
}
