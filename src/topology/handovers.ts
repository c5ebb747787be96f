/** What follows from the resources that are handed a queue without being one of its routes or consumers. */
import { DenialFault, denialOf } from './access/denials';
import { oncePerTopology } from './derived';
import { Handover, ProgramHandover } from './handover';
import { Queue, Topic } from './messaging';
import { Gap, Topology } from './topology';
import { Cause } from '../aws/cause';
import { statementsAllowing } from '../aws/iam/policy-grants';
import { isKnown, Unknown, Value } from '../aws/unknown';
import { groupBy } from '../common/group-by';

/** A program that is given a queue's URL, and whose role cannot use that queue. */
export interface DeniedProgram {
  readonly program: ProgramHandover;
  readonly queue: Queue;
  readonly denial: DenialFault;
}

/** The actions that move messages, which are also the ones that need the queue's key. */
const MESSAGE_ACTIONS = ['sqs:SendMessage', 'sqs:ReceiveMessage'];
/** What a program that moves no message may want a queue for. */
const OTHER_ACTIONS = [
  'sqs:GetQueueAttributes',
  'sqs:DeleteMessage',
  'sqs:ChangeMessageVisibility',
  'sqs:PurgeQueue',
  'sqs:StartMessageMoveTask',
  'sqs:SetQueueAttributes',
  'sqs:AddPermission',
];

/** A variable that this many programs get alike, and that several cannot use, is taken to be given to all of them. */
const MANY_PROGRAMS = 3;
/** CDK's custom resources that call only AWS, and so can do no more than their role allows. */
const CALLS_ONLY_AWS = /^Custom::(AWS$|CDKBucketDeployment|DeployAssert)/;

/** The custom resources, macros and unknown types that are handed this queue. */
function unreadHandoversOf(queue: Queue | Topic, topology: Topology): Handover[] {
  return topology.handoversOf(queue).filter(({ to }) => to !== 'program');
}

/** Why a queue or topic may have more than the templates show, such as an alarm or a subscriber, if it may. */
export function unseenSetupOf(queue: Queue | Topic, topology: Topology): Unknown | undefined {
  const handover = unreadHandoversOf(queue, topology).find((each) => mayWatchQueue(each, topology));
  return handover && new Unknown({ kind: 'set-up-by', resource: handover.part.label, queue: queue.label });
}

function mayWatchQueue(handover: Handover, topology: Topology): boolean {
  if (handover.to !== 'custom-resource') return handover.to === 'macro';
  if (handover.isOnlyInPolicy) return false;
  const role = CALLS_ONLY_AWS.test(handover.type) ? topology.find('role', handover.roleArn ?? '') : undefined;
  if (!role?.policy.every(isKnown)) return true;
  return statementsAllowing(role.policy, 'cloudwatch:PutMetricAlarm').length > 0;
}

/** The programs that are given this queue's URL for themselves, and cannot use it. */
export function deniedProgramsOf(queue: Queue, topology: Topology): readonly DeniedProgram[] {
  return judgedHandovers(topology).get(queue.arn)?.denied ?? [];
}

/** All that nothing has judged: the pieces that could not be read, and each use of a queue that is not understood. */
export function unjudgedIn(topology: Topology): Gap[] {
  const ofLiveQueues = topology
    .all('queue')
    .flatMap((queue) => (queue.liveNotJudged ?? []).map((cause) => new Gap(queue, cause)));
  return [...topology.gaps, ...ofLiveQueues, ...[...judgedHandovers(topology).values()].flatMap(({ gaps }) => gaps)];
}

interface JudgedHandovers {
  readonly denied: DeniedProgram[];
  readonly gaps: Gap[];
}

const judgedHandovers = oncePerTopology(
  (topology) => new Map(topology.all('queue').map((queue) => [queue.arn, judgeHandovers(queue, topology)])),
);

function judgeHandovers(queue: Queue, topology: Topology): JudgedHandovers {
  const notUnderstood = ({ type }: Handover): Cause => ({ kind: 'use-not-understood', type, queue: queue.label });
  // What a macro is handed is covered by the macro's own gap.
  const unread = unreadHandoversOf(queue, topology).filter(({ to }) => to !== 'macro');
  const gaps = unread.map((handover) => new Gap(handover.part, notUnderstood(handover)));
  const denied: DeniedProgram[] = [];

  const programs = topology.handoversOf(queue).filter((handover) => handover.to === 'program');
  for (const sharers of groupBy(programs, ({ variable }) => variable).values()) {
    const judged = sharers.map((program) => ({ program, denial: denialOfEveryUse(program, queue, topology) }));
    const servesSender = sharers.some((program) => maySend(program, queue, topology));
    const deniedCount = judged.filter(({ denial }) => denial && isKnown(denial)).length;
    const isForAll = sharers.length >= MANY_PROGRAMS && deniedCount > 1;
    for (const { program, denial } of judged) {
      const isGlobal = program.isGlobal && sharers.length > 1;
      if (isGlobal && servesSender) continue;
      if (!denial) {
        if (onlyMayReceive(program, queue, topology)) gaps.push(new Gap(program.part, notUnderstood(program)));
      } else if (!isKnown(denial)) {
        gaps.push(new Gap(program.part, { kind: 'use-undecided', queue: queue.label, because: denial.cause }));
      } else if (isGlobal || isForAll || !isMeantToCall(program, topology)) {
        gaps.push(new Gap(program.part, { kind: 'use-without-grant', queue: queue.label }));
      } else {
        denied.push({ program, queue, denial });
      }
    }
  }
  return { denied, gaps };
}

/** Undefined when the program's role has some use of the queue. */
function denialOfEveryUse(program: ProgramHandover, queue: Queue, topology: Topology): Value<DenialFault | undefined> {
  if (program.roleArn === undefined) return new Unknown({ kind: 'no-own-role' });
  const tryAction = (action: string): Value<DenialFault | undefined> => denialTo(program, action, queue, topology);

  const ofMessages = MESSAGE_ACTIONS.map(tryAction);
  if (ofMessages.includes(undefined)) return undefined;
  const others = OTHER_ACTIONS.map(tryAction);
  const undecided = [...ofMessages, ...others].find((denial) => denial instanceof Unknown);
  const byKey = ofMessages.find((denial) => isKnown(denial) && denial?.by === 'key');
  if (byKey) return undecided ?? byKey;
  return others.includes(undefined) ? undefined : (undecided ?? ofMessages[0]);
}

/** It is not among the queue's consumers, so it may just as well be a producer that got the wrong grant. */
function onlyMayReceive(program: ProgramHandover, queue: Queue, topology: Topology): boolean {
  if (topology.consumersOf(queue).some((consumer) => topology.roleArnOf(consumer) === program.roleArn)) return false;
  return !maySend(program, queue, topology) && !denialTo(program, 'sqs:ReceiveMessage', queue, topology);
}

function maySend(program: ProgramHandover, queue: Queue, topology: Topology): boolean {
  return !denialTo(program, 'sqs:SendMessage', queue, topology);
}

function denialTo(
  { roleArn = '', part }: ProgramHandover,
  action: string,
  queue: Queue,
  topology: Topology,
): Value<DenialFault | undefined> {
  return denialOf(topology, { caller: topology.caller({ roleArn }), action, resource: queue, user: part });
}

/** A queue's ARN or name is often only passed on, and a program that can take another role may call as that one. */
function isMeantToCall({ variable, roleArn }: ProgramHandover, topology: Topology): boolean {
  const role = topology.find('role', roleArn!);
  if (!role || variable === undefined) return false;
  return statementsAllowing(role.policy, 'sts:AssumeRole').length === 0;
}
