/** Pairs local stacks with the deployed ones, and gives both the values that the account holds. */
import { NextDeployment, NextValues } from './next-values';
import { isKnown, Unknown, Value } from '../../aws/unknown';
import { Unreadable } from '../../common/file-account';
import { groupBy } from '../../common/group-by';
import { printable } from '../../common/text';
import { inParallel } from '../../dlq/sqs/concurrency';
import { declaredIn, ParameterValues, ReadHooks, StackInput, topologyOfStacks } from '../../template';
import { requireAllRead } from '../../template/files/unreadable';
import { Resolution, resolveStacks } from '../../template/resolve/resolve';
import { Topology } from '../../topology';
import { Account, GENTLE_CONCURRENCY, isAbsent } from '../account';
import { AddressOf, addressesIn } from '../physical-ids';
import { DeployedStack } from '../stacks/deployed-stack';
import { usesSecrets } from '../stacks/secrets';
import { AccountStacks } from '../values/account-stacks';
import { deployedStackOf } from '../values/outputs';

export interface SidesOptions {
  readonly oldParameters?: ParameterValues;
  readonly newParameters?: ParameterValues;
  /** Applies the project's settings to a reading. Only the last reading of the new side may warn. */
  readonly underSettings: (
    read: (hooks: ReadHooks) => { topology: Topology },
    warns: boolean,
  ) => { topology: Topology };
  readonly note: (sentence: string) => void;
}

export interface DeployedSides {
  readonly before: Topology;
  readonly after: Topology;
  /** The stacks that are left out of both sides. */
  readonly unreadable: readonly Unreadable[];
  /** The stacks that are on both sides only for what the others import from them. */
  readonly background: ReadonlySet<string>;
  /** The stacks that the deployment creates. */
  readonly created: ReadonlySet<string>;
  readonly addressOf: AddressOf;
  /** Whether a live value could be made from a secret. */
  readonly hasSecrets: boolean;
}

interface StackPair {
  readonly local: StackInput;
  /** Undefined if the deployment creates it. */
  readonly deployed?: DeployedStack;
}

/** @param locals Each has the name that it is deployed as, and a Region. */
export async function readDeployedSides(
  account: Account,
  locals: readonly StackInput[],
  { oldParameters = {}, newParameters = {}, underSettings, note }: SidesOptions,
): Promise<DeployedSides> {
  const stacks = new AccountStacks(account, { asWritten: true });
  const { pairs, unreadable } = await pairUp(stacks, withDistinctNames(locals), note);
  if (pairs.length === 0) requireAllRead({ unreadable });
  const roots = pairs.flatMap(({ deployed }) => deployed ?? []);

  const oldInputs = (): StackInput[] => [
    ...pairs.flatMap(({ local: { name, stage, constructs }, deployed }) =>
      deployed ? { ...stacks.inputOf(deployed, true), name, stage, constructs } : [],
    ),
    ...stacks.backgroundOf(roots),
  ];
  const hasGeneratedName = generatedNamesIn(await stacks.settle(() => resolveStacks(oldInputs(), oldParameters)));
  const nextInputs = pairs.map(({ local, deployed }): StackInput => {
    const deployment = { sources: stacks, region: local.region!, hasGeneratedName };
    return { ...local, account: account.id, accountValues: NextValues.over(deployed, local.document, deployment) };
  });

  const readNew = (hooks: ReadHooks): { topology: Topology } => {
    const options = { ...hooks, parameters: newParameters };
    const inputs = [...nextInputs, ...stacks.backgroundOf(roots)];
    return { topology: topologyOfStacks(inputs, unreadable.length > 0 ? declaredIn(inputs, options) : options) };
  };
  let old!: Resolution;
  const readOld = ({ onResolved }: ReadHooks): { topology: Topology } => ({
    topology: topologyOfStacks(oldInputs(), {
      parameters: oldParameters,
      onResolved: (resolved) => {
        old = resolved;
        onResolved?.(resolved);
      },
    }),
  });
  const [, { topology: before }] = await stacks.settle(() => [
    underSettings(readNew, false),
    underSettings(readOld, false),
  ]);
  const background = old.stacks.filter((stack) => !roots.includes(deployedStackOf(stack)!.root));
  return {
    before,
    after: underSettings(readNew, true).topology,
    unreadable,
    background: new Set(background.map(({ name }) => name)),
    created: new Set(pairs.filter(({ deployed }) => !deployed).map(({ local }) => local.name)),
    addressOf: addressesIn(old),
    hasSecrets: stacks.reader.roots.some(({ family }) =>
      family.some((each) => each.noEcho.size > 0 || usesSecrets(each.document)),
    ),
  };
}

async function pairUp(
  { account, reader }: AccountStacks,
  locals: readonly StackInput[],
  note: SidesOptions['note'],
): Promise<{ pairs: StackPair[]; unreadable: Unreadable[] }> {
  const found = new Map<StackInput, Value<DeployedStack>>();
  const here = locals.filter((local) => (local.account ?? account.id) === account.id);
  const read = async (local: StackInput): Promise<void> =>
    void found.set(local, await reader.read(local.deployedAs!, local.region!));
  await inParallel(here, read, GENTLE_CONCURRENCY);

  const pairs: StackPair[] = [];
  const unreadable: Unreadable[] = [];
  for (const local of locals) {
    const deployed = found.get(local);
    const leaveOut = (why: string): void =>
      void unreadable.push({ path: local.document.file, message: printable(`${local.name} is not compared: ${why}`) });
    if (!deployed) {
      leaveOut(`it is for account ${local.account}. Use that account's --profile, or choose stacks with --stack.`);
    } else if (isKnown(deployed)) {
      if (deployed.parent) leaveOut(`it is nested in ${deployed.root.name}. Compare that stack.`);
      else pairs.push({ local, deployed });
    } else if (isYetToBeCreated(deployed)) {
      note(`${local.name} is compared with an empty stack: ${deployed.reason}.`);
      pairs.push({ local });
    } else {
      leaveOut(`${deployed.reason}.`);
    }
  }
  return { pairs, unreadable };
}

function isYetToBeCreated(stack: Unknown): boolean {
  return isAbsent(stack) || stack.cause.kind === 'stack-not-deployed';
}

/** The stages of an app may use one stack name in several places, of which only some are deployed. */
function withDistinctNames(locals: readonly StackInput[]): StackInput[] {
  const byName = groupBy(locals, ({ name }) => name);
  return locals.map((local) => {
    if (byName.get(local.name)!.length === 1) return local;
    return { ...local, name: `${[local.account, local.region].filter(Boolean).join('-')}/${local.name}` };
  });
}

function generatedNamesIn({ resources }: Resolution): NextDeployment['hasGeneratedName'] {
  const unnamed = resources.filter(({ named }) => !named);
  const keys = new Set(
    unnamed.map(({ stack, declaration }) => `${deployedStackOf(stack)?.id} ${declaration.logicalId}`),
  );
  return ({ id }, logicalId) => keys.has(`${id} ${logicalId}`);
}
