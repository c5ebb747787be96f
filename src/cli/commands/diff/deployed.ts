/** `diff --deployed`: OLD is what the account has. */
import { SideOptions } from './side-options';
import { InputError } from '../../../aws/errors';
import { Unreadable } from '../../../common/file-account';
import { firstFew, printable } from '../../../common/text';
import { fitsWildcard } from '../../../common/wildcard';
import { Account } from '../../../deployed/account';
import { withBeyondQueues } from '../../../deployed/diff/beyond-queues';
import { DeployedSides, readDeployedSides } from '../../../deployed/diff/deployed-sides';
import { withLiveQueues } from '../../../deployed/diff/live-queues';
import { Diff } from '../../../diff';
import { excludesOf, readUnder } from '../../../settings';
import { findStacks, StackInput } from '../../../template';
import { requireAllRead } from '../../../template/files/unreadable';
import { Topology } from '../../../topology';
import { withAccount } from '../../account';
import { Io } from '../../io';
import { UnreadFiles } from '../../unread';

const STACKS_LISTED = 10;

export interface DeployedDiffOptions extends SideOptions {
  readonly stack?: readonly string[];
}

export interface Comparison {
  readonly result: Diff;
  readonly files: UnreadFiles;
  readonly sides: readonly Topology[];
}

export async function diffDeployed(
  path: string,
  options: DeployedDiffOptions,
  io: Io,
  compare: (before: Topology, after: Topology) => Diff,
): Promise<Comparison> {
  const { settings, parameter, oldParameter, newParameter, complete, warn } = options;
  const found = findStacks([path], { exclude: [...excludesOf(settings), ...(options.exclude ?? [])] });
  if (found.stacks.length === 0) requireAllRead(found);
  const chosen = chooseStacks(found.stacks, options.stack);
  const localsIn = ({ region }: Account): StackInput[] =>
    chosen.map((stack) => ({ ...stack, region: stack.region ?? region }));

  const read = async (account: Account): Promise<Comparison> => {
    const sides = await readDeployedSides(account, localsIn(account), {
      oldParameters: oldParameter,
      newParameters: { ...parameter, ...newParameter },
      underSettings: (reading, warns) =>
        readUnder(settings, reading, { warn: warns ? warn : () => undefined, complete }),
      note: (sentence) => io.stderr.write(`${printable(sentence)}\n`),
    });
    const withQueues = await withLiveQueues(compare(sides.before, sides.after), account, sides);
    const result = await withBeyondQueues(withQueues, account, sides);
    const unreadable = [...found.unreadable, ...sides.unreadable, ...unreadNestedStacks(sides)];
    return { result, files: { unreadable, unbuilt: found.unbuilt }, sides: [sides.before, sides.after] };
  };
  const regionsIn = (account: Account): string[] =>
    localsIn(account).flatMap((stack) => ((stack.account ?? account.id) === account.id ? stack.region! : []));
  // An app that names the Region of every stack needs none to be configured.
  const regionOfApp = chosen.every(({ region }) => region) ? chosen[0].region : undefined;
  return withAccount(io, { ...options, region: options.region ?? settings?.region ?? regionOfApp }, read, regionsIn);
}

/** For a template on its own, `--stack` says what it is deployed as. In an app, it chooses among the stacks. */
function chooseStacks(stacks: readonly StackInput[], patterns: readonly string[] = []): readonly StackInput[] {
  const unnamed = stacks.find(({ deployedAs }) => deployedAs === undefined);
  if (unnamed) {
    if (stacks.length === 1 && patterns.length === 1) {
      return [{ ...unnamed, name: patterns[0], deployedAs: patterns[0] }];
    }
    throw new InputError(
      `${unnamed.document.file} does not say which stack it is deployed as. ` +
        'Give a cloud assembly, or one template and --stack NAME.',
    );
  }
  const fits = (pattern: string, { name, constructs }: StackInput): boolean =>
    fitsWildcard(pattern, name) || fitsWildcard(pattern, constructs?.root ?? name);
  const unmatched = patterns.find((pattern) => !stacks.some((stack) => fits(pattern, stack)));
  if (unmatched !== undefined) {
    const names = stacks.map(({ name }) => name);
    throw new InputError(`--stack ${unmatched} matches no stack. The stacks are ${firstFew(names, STACKS_LISTED)}.`);
  }
  return patterns.length === 0 ? stacks : stacks.filter((stack) => patterns.some((pattern) => fits(pattern, stack)));
}

/** Such a stack may hide the loss of a queue, so the run must not end as a pass. */
function unreadNestedStacks({ before, background }: DeployedSides): Unreadable[] {
  return before.gaps
    .filter(
      ({ part, cause }) => ['call-denied', 'call-failed'].includes(cause.kind) && !background.has(part.source.stack),
    )
    .map(({ part, reason }) => ({
      path: part.source.file,
      message: printable(`${part.label} is not compared: ${reason}.`),
    }));
}
