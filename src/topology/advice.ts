import { Fault } from './fault';
import { Part } from './part';
import { Topology } from './topology';
import { adviseOn, describeReason, dialectOf } from '../fixes';

const KINDS_WITH_ARN = ['queue', 'topic', 'role', 'key', 'function', 'alarm'] as const;

/** What is wrong and what to do, in the words of whoever wrote the part: CDK, SAM or CloudFormation. */
export function wordFault(
  { part, related = [], reason, fix }: Fault,
  topology: Topology,
): { reason: string; fix: string } {
  return {
    reason: describeReason(reason, dialectOf(part)),
    fix: adviseOn(fix, {
      subject: part,
      related: related.filter((each) => each !== undefined),
      partAt: (arn) => (arn === undefined ? undefined : partAt(arn, topology)),
      policiesOn: (arn) => topology.policiesOn(arn),
    }),
  };
}

/** The two together. */
export function explainFault(fault: Fault, topology: Topology): string {
  const { reason, fix } = wordFault(fault, topology);
  return `${reason} ${fix}`;
}

/** A rule is a part only through its targets. */
function partAt(arn: string, topology: Topology): Part | undefined {
  const [resource] = KINDS_WITH_ARN.flatMap((kind): Part | [] => topology.find(kind, arn) ?? []);
  return resource ?? topology.routesFrom(arn).find(({ via }) => via === 'rule');
}
