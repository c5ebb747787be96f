/** Reads deployed stacks for `check` and `drill`. */
import { Account, GENTLE_CONCURRENCY, isAbsent } from './account';
import { readOutsideTopics } from './alarms/outside-topics';
import { withLiveSubscribers } from './alarms/subscribers';
import { withDriftedQueues } from './drifted-queues';
import { addressesIn } from './physical-ids';
import { DeployedStack } from './stacks/deployed-stack';
import { stackNameIn } from './stacks/stack-reader';
import { AccountStacks } from './values/account-stacks';
import { deployedStackOf } from './values/outputs';
import { parseArn } from '../aws/arn';
import { InputError } from '../aws/errors';
import { isKnown, Unknown, Value } from '../aws/unknown';
import { Unreadable } from '../common/file-account';
import { printable } from '../common/text';
import { inParallel } from '../dlq/sqs/concurrency';
import { ParameterValues, ReadHooks, Reading, StackInput, topologyOfStacks } from '../template';
import { requireAllRead } from '../template/files/unreadable';
import { Resolution, resolveStacks } from '../template/resolve/resolve';
import { Topology } from '../topology';

export interface DeployedOptions {
  /** They win over the deployed values. */
  readonly parameters?: ParameterValues;
  /** Applies the project's settings to a reading. */
  readonly underSettings: (read: (hooks: ReadHooks) => { topology: Topology }) => { topology: Topology };
  readonly warn: (warning: string) => void;
}

/** A stack that cannot be read is listed and left out. Throws `InputError` if none is left. */
export async function readDeployedStacks(
  account: Account,
  names: readonly string[],
  { parameters = {}, underSettings, warn }: DeployedOptions,
): Promise<Reading> {
  const stacks = new AccountStacks(account, { asWritten: false });
  const { asked, unreadable } = await readAsked(stacks, names);
  if (asked.length === 0) requireAllRead({ unreadable });

  const roots = [...new Set(asked.map(({ root }) => root))];
  const inputs = (): StackInput[] => [
    ...roots.map((root) => stacks.inputOf(root, true)),
    ...stacks.backgroundOf(roots),
  ];
  await stacks.settle(() => resolveStacks(inputs(), parameters));

  const askedFamilies = new Set<DeployedStack | undefined>(asked.flatMap(({ family }) => family));
  let resolution!: Resolution;
  // The settings' parameters are not used, since the deployed ones are the truth.
  const read = (all: readonly StackInput[], { onResolved }: ReadHooks = {}): Topology =>
    topologyOfStacks(all, {
      parameters,
      onResolved: (resolved) => {
        resolution = resolved;
        onResolved?.(resolved);
      },
    });
  const withBackground = (topology: Topology): Topology => {
    const background = resolution.stacks.filter((stack) => !askedFamilies.has(deployedStackOf(stack)));
    const backgroundStacks = new Set(background.map(({ name }) => name));
    return topology.withChanges(({ parts, facts }) => ({ parts, facts: { ...facts, backgroundStacks } }));
  };

  const topics = await readOutsideTopics(account, withBackground(read(inputs())));
  const { topology } = underSettings((hooks) => ({ topology: read([...inputs(), ...topics], hooks) }));
  const files = asked.flatMap(({ family }) => family.map(({ document }) => document.file));
  const addressOf = addressesIn(resolution);
  const withQueues = await withDriftedQueues(account, withBackground(topology), addressOf, warn);
  return {
    topology: await withLiveSubscribers(account, withQueues, addressOf),
    files: { searched: [], read: [...new Set(files)].sort(), passedOver: [], unreadable, unbuilt: [] },
  };
}

async function readAsked(
  { account, reader }: AccountStacks,
  names: readonly string[],
): Promise<{ asked: DeployedStack[]; unreadable: Unreadable[] }> {
  const found = new Map<string, Value<DeployedStack>>();
  const read = async (name: string): Promise<void> =>
    void found.set(name, await reader.read(name, regionOf(name, account)));
  await inParallel(new Set(names), read, GENTLE_CONCURRENCY);
  const unreadable = [...new Set(names)].flatMap((name) => {
    const stack = found.get(name)!;
    return isKnown(stack) ? [] : { path: name, message: printable(explainUnread(name, stack, account)) };
  });
  return { asked: names.map((name) => found.get(name)!).filter(isKnown), unreadable };
}

/** A stack's ARN brings its own Region. */
export function regionOf(nameOrId: string, account: Account): string {
  if (!/^([A-Za-z][\w-]*|arn:[\w-]+:cloudformation:[a-z\d-]+:\d+:stack\/\S+)$/.test(nameOrId)) {
    throw new InputError(`"${nameOrId}" is not the name or ARN of a stack. To read a file, leave out --deployed.`);
  }
  return parseArn(nameOrId)?.region ?? account.region;
}

function explainUnread(name: string, unknown: Unknown, account: Account): string {
  if (!isAbsent(unknown)) return `${stackNameIn(name)} cannot be read: ${unknown.reason}.`;
  const place = `account ${account.id}, ${regionOf(name, account)}`;
  return `there is no stack ${stackNameIn(name)} in ${place}. Check the name, --region and --profile.`;
}
