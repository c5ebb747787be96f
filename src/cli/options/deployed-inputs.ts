import { ConnectionFlags } from './aws';
import { SettingsOptions } from './settings';
import { Account } from '../../deployed/account';
import { readDeployedStacks, regionOf } from '../../deployed/read-stacks';
import { readUnder, Settings } from '../../settings';
import { ParameterValues, Reading } from '../../template';
import { Objectives } from '../../topology/objectives';
import { withAccount } from '../account';
import { Io } from '../io';

interface DeployedInputOptions extends ConnectionFlags, SettingsOptions {
  readonly parameter?: ParameterValues;
  readonly region?: string;
  readonly complete?: boolean;
}

/** Reads stacks from the account, under the settings. */
export function readDeployedInputs(
  names: readonly string[],
  options: DeployedInputOptions,
  io: Io,
  objectives?: Objectives,
): Promise<Reading> {
  const { settings, parameter: parameters, warn, complete } = options;
  const read = (account: Account): Promise<Reading> =>
    readDeployedStacks(account, names, {
      parameters,
      warn,
      underSettings: (reading) => readUnder(withoutParameters(settings), reading, { warn, complete, objectives }),
    });
  const connection = { ...options, region: options.region ?? settings?.region };
  return withAccount(io, connection, read, (account) => names.map((name) => regionOf(name, account)));
}

/** The settings' parameters are not used, so none of them needs to match. */
function withoutParameters(settings: Settings | undefined): Settings | undefined {
  return settings && { ...settings, parameterSets: [] };
}
