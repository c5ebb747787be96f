import { manualStep } from '../../fixes';
import { Queue, Topology } from '../../topology';
import { deniedProgramsOf } from '../../topology/handovers';
import { sendingRolesOf } from '../../topology/producers';
import { defineRule } from '../rule';

export const programDenied = defineRule({
  id: 'program-denied',
  severity: 'warning',
  impact: 'broken',
  drill: 'delivery',
  summary: 'A function, task or state machine is given the URL of a queue that its role cannot use',
  explanation:
    'The stack deploys, but calls to the queue fail with AccessDenied. This is a warning because the code may only ' +
    'log the URL or pass it on.',
  on: ['queue'],
  *judge(queue, topology) {
    for (const { program, denial } of deniedProgramsOf(queue, topology)) {
      // Other rules report the key of a role that is known to send or to consume.
      if (denial.by === 'key' && isKnownUser(program.roleArn, queue, topology)) continue;
      const given = `${program.part.label} is given the URL of ${queue.label} in ${program.variable}`;
      const related = [queue, topology.find('role', program.roleArn!)];
      const common = { part: program.part, related, aspect: queue.logicalId };
      if (denial.by === 'key' || denial.explicit) {
        yield { ...common, reason: `${given}, but cannot use it. ${denial.reason}.`, fix: denial.fix };
      } else {
        const reason = `${given}, but its role is allowed nothing on that queue, so every call to it is denied.`;
        yield { ...common, reason, fix: manualStep('grant-or-drop-queue') };
      }
    }
  },
});

function isKnownUser(roleArn: string | undefined, queue: Queue, topology: Topology): boolean {
  return (
    sendingRolesOf(queue, topology).some(({ arn }) => arn === roleArn) ||
    topology.consumersOf(queue).some((consumer) => topology.roleArnOf(consumer) === roleArn)
  );
}
