import { deniesPlainHttp } from '../../aws/iam/tls';
import { and, isKnown, or, Unknown } from '../../aws/unknown';
import { existsWith, Queue, Topic, Topology } from '../../topology';
import { guardWithAllPolicies } from '../../topology/access/denials';
import { alarmActionArns } from '../../topology/alerting/audience';
import { known } from '../../topology/fault';
import { feedsQueue } from '../../topology/queue-use';
import { defineRule } from '../rule';

const ACTIONS = { queue: ['sqs:SendMessage', 'sqs:ReceiveMessage'], topic: ['sns:Publish'] };

export const tlsNotRequired = defineRule({
  id: 'tls-not-required',
  severity: 'warning',
  impact: 'margin',
  summary: 'No policy denies requests without TLS',
  explanation:
    'AWS advises a Deny on aws:SecureTransport. An encrypted queue or topic already refuses plain HTTP, so there ' +
    'this is only information.',
  on: ['queue', 'topic'],
  *judge(resource, topology) {
    if (resource.kind === 'topic' && !carriesWork(resource, topology)) return;
    const policies = topology.policiesOf(resource);
    const { policy = [] } = guardWithAllPolicies(topology, resource);
    const isCreated = or(...policies.map((each) => existsWith(each, resource)));
    if (known(and(deniesPlainHttp(policy, resource.arn, ACTIONS[resource.kind]), isCreated))) return;
    const unreadStatement = policy.find((statement) => statement instanceof Unknown);
    if (unreadStatement) return yield unreadStatement;
    const action = resource.kind === 'queue' ? 'sqs:*' : 'sns:Publish';
    yield {
      part: resource,
      related: policies,
      severity: isUnencrypted(resource) ? 'warning' : 'info',
      reason: `No policy denies requests to ${resource.label} that do not use TLS.`,
      fix: { kind: 'deny-plain-http', resource, action, createsPolicy: policies.length === 0 },
    };
  },
});

function carriesWork(topic: Topic, topology: Topology): boolean {
  return feedsQueue(topic, topology) && !alarmActionArns(topology).has(topic.arn);
}

function isUnencrypted({ encryption }: Queue | Topic): boolean {
  return isKnown(encryption) && encryption.kind === 'none';
}
