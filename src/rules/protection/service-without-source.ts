import { unlimitedGrants } from './source-limits';
import { parseArn } from '../../aws/arn';
import { globalPrincipal } from '../../aws/iam/service-principal';
import { isKnown } from '../../aws/unknown';
import { manualStep } from '../../fixes';
import { ResourcePolicy, Topology } from '../../topology';
import { denialOf, sendActionOn } from '../../topology/access/denials';
import { defineRule } from '../rule';

/** The services through which any account can send to another, each with the resource that the stranger would use. */
const DEPUTIES = new Map([
  ['sns.amazonaws.com', 'topic'],
  ['s3.amazonaws.com', 'bucket'],
]);

/** The source of a stranger's request. */
const STRANGER = 'arn:aws:sns:us-east-1:999999999999:stranger';

export const serviceWithoutSource = defineRule({
  id: 'service-without-source',
  severity: 'error',
  impact: 'broken',
  summary: 'A policy admits an AWS service on behalf of any account',
  explanation:
    "Without aws:SourceArn or aws:SourceAccount, a stranger's topic or bucket can send messages. This is a warning " +
    'for EventBridge, or if the encryption key stops strangers.',
  on: ['policy'],
  *judge(part, topology) {
    const guardsQueue = part.targetArns.some((arn) => parseArn(arn)?.service === 'sqs');
    for (const service of unlimitedGrants(part).flatMap(({ principals }) => principals?.values.Service ?? [])) {
      const deputy = DEPUTIES.get(globalPrincipal(service));
      if (!deputy && !(guardsQueue && service === 'events.amazonaws.com')) continue;
      const targets = part.targetArns.map((arn) => topology.labelOf(arn)).join(', ');
      const strangers = deputy ? `a ${deputy} in any account` : 'any rule';
      const isStopped = part.targetArns.every((arn) => keyRefuses(service, arn, part, topology));
      const isOpen = deputy !== undefined && !isStopped;
      const exposure = isStopped ? `only the encryption key keeps ${strangers} from sending` : `${strangers} can send`;
      yield {
        part,
        setting: 'policy.document',
        related: part.targetArns.map((arn) => topology.queueOrTopic(arn)),
        aspect: service,
        severity: isOpen ? 'error' : 'warning',
        impact: isOpen ? 'broken' : 'margin',
        reason:
          `The policy admits ${service} with no condition that limits the source, ` + `so ${exposure} to ${targets}.`,
        fix: manualStep('limit-source'),
      };
    }
  },
});

function keyRefuses(service: string, arn: string, user: ResourcePolicy, topology: Topology): boolean {
  const resource = topology.queueOrTopic(arn);
  if (!resource) return false;
  const caller = topology.caller({ service }, STRANGER);
  const denial = denialOf(topology, { caller, action: sendActionOn(resource), resource, user });
  return isKnown(denial) && denial !== undefined && denial.by !== 'policy';
}
