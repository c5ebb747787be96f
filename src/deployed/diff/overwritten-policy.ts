/** A queue or topic has one policy, all of which is written when a policy resource on it comes, changes or goes. */
import { isDeepStrictEqual } from 'node:util';
import { parsePolicy, Policy, Statement } from '../../aws/iam/policy';
import { isDefaultTopicStatement } from '../../aws/sns/default-policy';
import { hasPlaceholder, isKnown, Unknown, Value } from '../../aws/unknown';
import { parseJson } from '../../common/json';
import { firstFew, plural } from '../../common/text';
import { Change } from '../../diff';
import { Pair } from '../../diff/match';
import { Queue, ResourcePolicy, Topic } from '../../topology';

const STATEMENTS_LISTED = 3;

type Policies = Pair<readonly ResourcePolicy[]>;

export function policyIsWritten({ before, after }: Policies): boolean {
  const isUnchanged = (next: ResourcePolicy): boolean =>
    before.some(
      ({ id, policy, targetArns }) =>
        id === next.id && isDeepStrictEqual(policy, next.policy) && isDeepStrictEqual(targetArns, next.targetArns),
    );
  const isCleared = (old: ResourcePolicy): boolean =>
    old.retainedOnDelete !== true && !after.some(({ id }) => id === old.id);
  return !after.every(isUnchanged) || before.some(isCleared);
}

/** Whether a statement was certainly added to the live policy by hand, or taken out of it. */
export function differsFromLive(policies: readonly ResourcePolicy[], livePolicy: string | undefined): boolean {
  const written = policies.flatMap(({ policy }) => policy);
  const [liveKeys, writtenKeys] = [statementsIn(livePolicy), written].map(keysOf);
  const open = written.filter((each) => !isResolved(each)).length;
  const isAnyMissing = policies.length === 1 && [...writtenKeys].some((key) => !liveKeys.has(key));
  return isAnyMissing || [...liveKeys].filter((key) => !writtenKeys.has(key)).length > open;
}

/** For a queue or topic whose policy is written: what was done to the live policy by hand, and is undone. */
export function overwrittenPolicy(
  part: Queue | Topic,
  policies: Policies,
  livePolicy: string | undefined,
  hasSecrets: boolean,
): Value<Change>[] {
  const live = statementsIn(livePolicy);
  const [before, after] = [policies.before, policies.after].map((each) => each.flatMap(({ policy }) => policy));
  const [liveKeys, oldKeys, newKeys] = [live, before, after].map(keysOf);
  const strangers = live.filter(
    (each) => !isDefaultTopicStatement(each) && !oldKeys.has(keyOf(each)) && !newKeys.has(keyOf(each)),
  );
  // Each statement that the deployed template leaves open may be one of those.
  const open = before.filter((each) => !isResolved(each)).length;
  const change = { kind: 'overwritten', part, subject: 'Policy' } as const;

  if (strangers.length > open) {
    const names = hasSecrets || open > 0 ? '' : ` (${firstFew(strangers.map(describeStatement), STATEMENTS_LISTED)})`;
    const message =
      `The live policy of ${part.label} has ${plural(strangers.length - open, 'statement')} made outside ` +
      `CloudFormation${names}. This deployment overwrites the whole policy.`;
    return [
      {
        ...change,
        effect: 'unsafe',
        impact: 'broken',
        message,
        fix: 'Copy into the template the statements that are still needed.',
      },
    ];
  }
  if (strangers.length > 0) return [new Unknown({ kind: 'live-not-compared', setting: 'policy' })];

  // Of several policy resources only one is live, so what the others lack says nothing.
  const restored =
    policies.before.length === 1 ? [...oldKeys].filter((key) => !liveKeys.has(key) && newKeys.has(key)) : [];
  if (restored.length === 0) return [];
  const message =
    `The live policy of ${part.label} lacks ${plural(restored.length, 'statement')} of the deployed template. ` +
    'This deployment writes the whole policy again.';
  return [{ ...change, effect: 'worse', message, fix: 'Take out of the template what was removed on purpose.' }];
}

function statementsIn(livePolicy: string | undefined): Statement[] {
  return livePolicy ? parsePolicy(parseJson(livePolicy)).filter(isKnown) : [];
}

function isResolved(statement: Value<Statement>): statement is Statement {
  return isKnown(statement) && !hasPlaceholder(keyOf(statement));
}

function keysOf(policy: Policy): Set<string> {
  return new Set(policy.filter(isResolved).map(keyOf));
}

/** Equal for statements that mean the same. SQS gives an account as its root's ARN, and may change an action's case. */
function keyOf({ effect, principals, actions, resources, conditions }: Statement): string {
  const sorted = (values: readonly string[] = []): string[] => [...new Set(values)].sort();
  const who = Object.entries(principals?.values ?? {}).flatMap(([type, names]) =>
    names.map((name) => `${type} ${name.replace(/^arn:[\w-]+:iam::(\d+):root$/, '$1')}`),
  );
  return JSON.stringify([
    effect,
    [principals?.negated, sorted(who)],
    [actions.negated, sorted(actions.values.map((action) => action.toLowerCase()))],
    [resources?.negated, sorted(resources?.values)],
    sorted(conditions.map(({ operator, key, values }) => `${operator} ${key} ${sorted(values).join()}`)),
  ]);
}

function describeStatement({ sid, effect, actions, principals }: Statement): string {
  const who = Object.values(principals?.values ?? {}).flat();
  return sid ?? `${effect} ${actions.values.join(' and ')} for ${who.join(' and ')}`;
}
