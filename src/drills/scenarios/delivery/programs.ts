/** Whether the programs that send to a queue by their own code are let in. */
import { unknownsOfSendAccess } from './producers';
import { describeDenial } from '../../../aws/iam/access';
import { Queue, Role, Topic } from '../../../topology';
import { denialOf, sendActionOn } from '../../../topology/access/denials';
import { mayBeGrantedElsewhere } from '../../../topology/access/open-roles';
import { deniedProgramsOf } from '../../../topology/handovers';
import { sendingRolesOf } from '../../../topology/producers';
import { DrilledQueue } from '../../harness/drilled-queue';
import { DrillRun } from '../../harness/run';
import { unlessGrantedElsewhere } from '../../verdict/grade';
import { Observation } from '../../verdict/observation';

/** Each role that is granted a send to the queue, or to a topic that feeds it, tries one. */
export function observeSendingRoles(drilled: DrilledQueue, topics: readonly Topic[]): Observation[] {
  return [drilled.queue, ...topics].flatMap((target) =>
    sendingRolesOf(target, drilled.topology).map((role) => observeSend(drilled, role, target)),
  );
}

/** The drill cannot run a program's code, which may never call the queue, so this is a warning. */
export function observeDeniedPrograms({ queue, topology }: DrilledQueue): Observation[] {
  return deniedProgramsOf(queue, topology).map(({ program: { part }, denial }) => ({
    text: `${part.label} is given the queue's URL, and is refused. ${denial.reason}.`,
    harm: 'lost',
    severity: 'warning',
  }));
}

function observeSend(drilled: DrilledQueue, role: Role, target: Queue | Topic): Observation {
  const run = new DrillRun(drilled, { extraParts: target.kind === 'topic' ? [target] : [], withoutChart: true });
  const { emulator } = run;
  const { guard } = (emulator.queues.get(target.arn) ?? emulator.topics.get(target.arn))!;
  const { topology } = drilled;
  const caller = topology.caller({ roleArn: role.arn });
  const action = sendActionOn(target);
  const denial = emulator.denial(caller, action, guard);
  const from = { before: 'A send as ', name: role.label };
  if (denial?.by === 'key') {
    const after = ` was refused by ${target.label}: ${describeDenial(denial)}.`;
    const refusal: Observation = { text: { ...from, after }, harm: 'lost' };
    const fault = denialOf(topology, { caller, action, resource: target, user: role });
    return unlessGrantedElsewhere(refusal, mayBeGrantedElsewhere(fault, topology));
  }
  // A policy that keeps the role out is taken to be meant, as when only one producer is let in.
  if (denial) return {};
  const text = { ...from, after: ` was let into ${target.label}.` };
  return { text, unknowns: unknownsOfSendAccess(run, target.arn) };
}
