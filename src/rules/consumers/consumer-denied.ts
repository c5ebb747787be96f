import { authorize } from '../../aws/iam/access';
import { manualStep } from '../../fixes';
import { Consumer, Pipe, Queue, Topology } from '../../topology';
import { CONSUMER_ACTIONS, denialOf } from '../../topology/access/denials';
import { known } from '../../topology/fault';
import { holdsFailures } from '../../topology/queue-use';
import { deniedSo } from '../elsewhere';
import { defineRule, RuleFault } from '../rule';

export const consumerDenied = defineRule({
  id: 'consumer-denied',
  severity: 'error',
  impact: 'broken',
  drill: 'delivery',
  summary: 'A consumer cannot decrypt, receive or delete, or a pipe cannot invoke its function',
  explanation:
    'Messages are never processed, or are processed repeatedly. Often the role lacks kms:Decrypt. Reading a dead ' +
    'letter needs the key of its source queue.',
  yieldsTo: ['mapping-role-denied'],
  on: ['mapping', 'pipe', 'worker'],
  *judge(consumer, topology) {
    const queue = topology.find('queue', consumer.queueArn);
    const roleArn = topology.roleArnOf(consumer);
    if (!queue || !roleArn) return;
    const attempt = { caller: topology.caller({ roleArn }), user: consumer };
    for (const action of actionsOf(consumer, queue, topology)) {
      const denial = known(denialOf(topology, { ...attempt, action, resource: queue }));
      const consequence =
        action === 'sqs:DeleteMessage' ? 'every message is processed again' : 'the consumer never receives a message';
      if (denial) return yield deniedSo(denial, consequence, topology);
    }
    if (consumer.kind === 'pipe') yield* invokeDenials(consumer, queue, topology);
    for (const source of topology.failuresInto(queue).filter((each) => each.kind === 'queue')) {
      // A dead letter is read through this queue's policy, but with its source's key.
      const resource = { ...queue, label: source.label, encryption: source.encryption };
      const denial = known(denialOf(topology, { ...attempt, action: 'sqs:ReceiveMessage', resource }));
      if (denial?.by !== 'key') continue;
      yield {
        ...denial,
        related: [queue, source, consumer],
        reason: `${denial.reason}, so the consumer of ${queue.label} cannot read its dead letters.`,
      };
    }
  },
});

/** A worker on a dead-letter queue may be there only to look, and need not delete. */
function actionsOf(consumer: Consumer, queue: Queue, topology: Topology): string[] {
  if (consumer.kind !== 'worker') return CONSUMER_ACTIONS;
  return holdsFailures(queue, topology) ? ['sqs:ReceiveMessage'] : ['sqs:ReceiveMessage', 'sqs:DeleteMessage'];
}

function* invokeDenials(pipe: Pipe, queue: Queue, topology: Topology): Iterable<RuleFault> {
  const fn = topology.find('function', pipe.targetArn);
  const role = topology.find('role', pipe.roleArn);
  if (!fn || !role) return;
  const action = 'lambda:InvokeFunction';
  const access = known(authorize(topology.caller(pipe), action, { arn: pipe.invokedArn }));
  if (access === 'allowed') return;
  const resource = { arn: pipe.invokedArn, label: `the target of ${pipe.label}` };
  yield {
    part: role,
    related: [pipe, fn, queue],
    aspect: fn.logicalId,
    reason: `The role ${role.label} is not allowed ${action} on ${fn.label}, so every message on ${queue.label} fails.`,
    fix: access.byBoundary
      ? manualStep('widen-boundary')
      : { kind: 'grant-to-role', roleArn: role.arn, actions: [action], resource },
  };
}
