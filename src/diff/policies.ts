import { isDeepStrictEqual } from 'node:util';
import { Change } from './change';
import { Pair } from './match';
import { Pairing } from './pairing';
import { parseArn } from '../aws/arn';
import { Policy } from '../aws/iam/policy';
import { isKnown } from '../aws/unknown';
import { constructOf, describeRetention } from '../fixes';
import { Part, ResourcePolicy, Topology } from '../topology';
import { routeDenial } from '../topology/access/denials';

/** A queue or topic that exists before and after the deployment, with the policy resources that write to it. */
interface Target {
  /** As the new templates have it. */
  readonly arn: string;
  readonly label: string;
  /** Undefined when it is declared outside these templates. */
  readonly part?: Part;
  readonly policies: Pair<readonly ResourcePolicy[]>;
}

type Outcome = Pick<Change, 'effect' | 'message' | 'fix'>;

/**
 * What happens to the live policy of each queue and topic that stays. AWS keeps one policy for each: a policy resource
 * overwrites it when it is created, and clears it when it is deleted, which CloudFormation does last.
 */
export function policyChanges(pairing: Pairing): Change[] {
  return lastingTargets(pairing).flatMap((target) => {
    const { before, after } = target.policies;
    const change = (policy: Part, outcome: Outcome): Change => ({
      kind: 'policy',
      part: target.part ?? policy,
      subject: policy.logicalId,
      ...outcome,
    });
    if (before.length === 0) return after.slice(0, 1).map((first) => change(first, firstPolicy(first, target)));
    return before.flatMap((old) => {
      const outcome = fateOf(old, target, pairing);
      return outcome ? [change(old, outcome)] : [];
    });
  });
}

function lastingTargets(pairing: Pairing): Target[] {
  const { before, after } = pairing;
  const policiesOn = (arn: string): Target['policies'] => ({
    before: before.policiesOn(arn),
    after: after.policiesOn(arn),
  });
  const declared = [...before.all('queue'), ...before.all('topic')].flatMap((old) => {
    const part = pairing.same(old);
    return part?.arn === old.arn ? [{ arn: part.arn, label: part.label, part, policies: policiesOn(part.arn) }] : [];
  });
  const named = new Set([...before.all('policy'), ...after.all('policy')].flatMap(({ targetArns }) => targetArns));
  const outside = [...named]
    .filter((arn) => !before.queueOrTopic(arn) && !after.queueOrTopic(arn))
    .map((arn) => ({ arn, label: after.labelOf(arn), policies: policiesOn(arn) }));
  return [...declared, ...outside];
}

function firstPolicy(policy: ResourcePolicy, { arn, label }: Target): Outcome {
  const overwritten = isTopic(arn) ? 'its default policy, or one' : 'any policy';
  return {
    effect: 'worse',
    message: `${policy.label} is the first policy resource on ${label}, and overwrites ${overwritten} set elsewhere.`,
    fix: 'Read the live policy first, and copy into the template the statements that are still needed.',
  };
}

/** Undefined when the policy resource goes on writing to the target. */
function fateOf(old: ResourcePolicy, target: Target, pairing: Pairing): Outcome | undefined {
  const now = pairing.same(old);
  const others = target.policies.after.filter((policy) => policy !== now);
  if (now && !target.policies.after.includes(now)) {
    return cleared(old, `${old.label} no longer names ${target.label}`, target, others, pairing.after);
  }
  const mayLeave = now?.conditional !== undefined && old.conditional === undefined;
  if (now && !mayLeave) return undefined;
  const event = now ? `${old.label} now has a condition, and may leave` : `${old.label} leaves`;
  return old.retainedOnDelete === true
    ? retained(old, `${event} but is retained`, target, isOverwritten(old, target, others))
    : cleared(old, `${event} while ${target.label} stays`, target, others, pairing.after);
}

function cleared(
  old: ResourcePolicy,
  event: string,
  target: Target,
  others: readonly ResourcePolicy[],
  after: Topology,
): Outcome {
  const retainFirst = `deploy it with ${describeRetention(old)} before it leaves`;
  const clearing = `${event}. That clears whatever policy is live`;
  if (others.length > 0) {
    return {
      effect: 'unsafe',
      message: `${clearing}, also what ${labelsOf(others)} writes in the same deployment.`,
      fix: `Keep ${old.label} as it is declared, or ${retainFirst}.`,
    };
  }
  const senders = sendersWithoutGrant(target.arn, after);
  if (senders.length > 0) {
    return {
      effect: 'unsafe',
      message: `${clearing}, so ${senders.join(', ')} can no longer send to it.`,
      fix: 'Keep the policy resource for as long as anything relies on its grants.',
    };
  }
  if (onlyRequiresTls(old.policy)) {
    const kept = constructOf(old) ? '`enforceSSL: true`' : 'the resource';
    return {
      effect: 'worse',
      message: `${clearing}. It only required TLS, but a policy set elsewhere since then goes too.`,
      fix: `Where the live policy is no longer this one, keep ${kept}, or ${retainFirst}.`,
    };
  }
  return {
    effect: 'worse',
    message: `${clearing}, with the grants and denials that anything outside these templates relies on.`,
    fix: `To leave the live policy as it is, ${retainFirst}.`,
  };
}

function retained(old: ResourcePolicy, event: string, { label }: Target, overwritten: boolean): Outcome {
  if (overwritten) return { effect: 'neutral', message: `${event}, so ${label} has the policy of the new templates.` };
  if (!mayGrant(old.policy)) return { effect: 'neutral', message: `${event}, so the live policy of ${label} stays.` };
  return {
    effect: 'unsafe',
    message: `${event}, so its grants on ${label} stay in force although no template shows them.`,
    fix: 'Take the grants out of the policy resource in an earlier deployment.',
  };
}

/** CloudFormation writes a policy only when its resource is new or has changed. */
function isOverwritten(old: ResourcePolicy, { policies }: Target, others: readonly ResourcePolicy[]): boolean {
  return others.some((other) => {
    const previous = policies.before.find(({ id }) => id === other.id);
    const isWritten = !previous || !isDeepStrictEqual(previous.policy, other.policy);
    return isWritten || isDeepStrictEqual(old.policy, other.policy);
  });
}

/** The producers in the new templates that send to the target, or put their failures there, and are denied. */
function sendersWithoutGrant(arn: string, topology: Topology): string[] {
  const routes = topology.all('route').filter((route) => route.targetArn === arn || route.deadLetterArn === arn);
  const denied = routes.filter((route) => {
    const denial = routeDenial(topology, route, arn);
    return isKnown(denial) ? denial?.by === 'policy' : 'service' in route.sender;
  });
  return [...new Set(denied.map(({ producerArn }) => topology.labelOf(producerArn)))];
}

function onlyRequiresTls(policy: Policy): boolean {
  return policy.every(
    (statement) =>
      isKnown(statement) &&
      statement.effect === 'Deny' &&
      statement.conditions.some(({ key }) => key === 'aws:securetransport'),
  );
}

function mayGrant(policy: Policy): boolean {
  return policy.some((statement) => !isKnown(statement) || statement.effect === 'Allow');
}

function isTopic(arn: string): boolean {
  return parseArn(arn)?.service === 'sns';
}

function labelsOf(parts: readonly Part[]): string {
  return parts.map(({ label }) => label).join(' or ');
}
