import { isKnown, Value } from '../aws/unknown';
import { describeReason, Dialect, Setting } from '../fixes';
import { AnyPart, Part, PartOf, Topology } from '../topology';
import { DeployError, DeployErrorKind, deployErrorsOf } from '../topology/deploy-errors';
import { Fault, judgements } from '../topology/fault';
import { Impact } from '../topology/impact';
import { ObjectivesOf } from '../topology/objectives';
import { isDeployed } from '../topology/part';
import { Severity } from '../topology/severity';

export { isAtLeast, SEVERITIES } from '../topology/severity';
export type { Severity };

export interface RuleFault extends Fault {
  /** Set where this case is milder than the rule's worst. */
  readonly severity?: Severity;
  /** Set where this case does something else to the messages than the rule's usual one. */
  readonly impact?: Impact;
}

/** What the rule reference says of a rule. */
export interface RulePage {
  /** Waivers and baselines name it, so it never changes. */
  readonly id: string;
  /** The most that its findings get, unless they miss an objective that the user has set. */
  readonly severity: Severity;
  /** What its faults usually do to the messages. */
  readonly impact: Impact;
  /** The drill that shows the fault happening. */
  readonly drill?: 'delivery' | 'poison' | 'outage' | 'slow' | 'burst' | 'flaky';
  /** One line that names the fault. */
  readonly summary: string;
  /** What the fault causes, and the main thing that changes its severity. It is read after the summary. */
  readonly explanation: string;
  /** Rules that find the same cause. Where one of them names the part that is being judged, this rule stays quiet. */
  readonly yieldsTo?: readonly string[];
  /** The settings that it reasons from. Where AWS rejects one of them, that is the cause, and this rule stays quiet. */
  readonly restsOn?: readonly Setting[];
}

export interface Rule extends RulePage {
  /** Faults, and the unknown values that kept it from judging, each with the part that was being judged. */
  run(topology: Topology, objectivesOf: ObjectivesOf): { readonly judged: Part; readonly result: Value<RuleFault> }[];
}

interface PartRule<K extends AnyPart['kind']> extends RulePage {
  /** The kinds of part to judge. A fault may lie in another part than the one judged. */
  readonly on: readonly K[];
  /** Wrap a value in `known` to end the judgement of this part, as not checked, when the value is unknown. */
  judge(part: PartOf<K>, topology: Topology, objectivesOf: ObjectivesOf): Iterable<Value<RuleFault>>;
}

/** A rule that judges one part at a time. */
export function defineRule<K extends AnyPart['kind']>({ on, judge, ...page }: PartRule<K>): Rule {
  return {
    ...page,
    run: (topology, objectivesOf) =>
      on
        .flatMap((kind) => topology.all(kind))
        .flatMap((judged) => judgements(judge(judged, topology, objectivesOf)).map((result) => ({ judged, result }))),
  };
}

interface DeployErrorPage extends Omit<PartRule<AnyPart['kind']>, 'severity' | 'impact' | 'drill' | 'judge'> {
  readonly id: DeployErrorKind;
}

/** A rule that reports the deploy errors whose kind is its id. */
export function deployErrorRule(page: DeployErrorPage): Rule {
  return defineRule({
    ...page,
    severity: 'error',
    impact: 'broken',
    drill: 'delivery',
    *judge(part, topology) {
      for (const error of deployErrorsOf(part, topology)) {
        if (!isKnown(error)) yield error;
        else if (error.kind === page.id) yield failsDeploy(error);
      }
    },
  });
}

/** Adds the consequence to a deploy error. */
export function failsDeploy(error: DeployError): RuleFault {
  const consequence = isDeployed(error.part) ? 'AWS would not accept this again.' : 'The deploy fails.';
  return { ...error, reason: (dialect: Dialect) => `${describeReason(error.reason, dialect)} ${consequence}` };
}
