import { Catalog, Entry, subpart } from './catalog';
import { programOf } from './programs';
import { taskCounter } from './task-counts';
import { parseArn } from '../../aws/arn';
import { statementsAllowing } from '../../aws/iam/policy-grants';
import { isKnown } from '../../aws/unknown';
import { addTo, groupBy } from '../../common/group-by';
import { fitsWildcard } from '../../common/wildcard';
import { Queue, Role, Topology, Worker } from '../../topology';
import { isOn } from '../../topology/queue-use';

const RECEIVE = 'sqs:ReceiveMessage';
const SEND = 'sqs:SendMessage';
const DELETE = 'sqs:DeleteMessage';
/** Matches a trust policy that admits people, other accounts, or a service that runs the user's own programs. */
const RUNS_PROGRAMS = /"AWS"|"Federated"|(ecs-tasks|ec2|eks|batch|apprunner|codebuild|glue|sagemaker)\.amazonaws/;
const CONTAINER_TYPES = ['AWS::ECS::TaskDefinition', 'AWS::Batch::JobDefinition', 'AWS::AppRunner::Service'];

/** How surely a role works off a queue. Where there is a surer consumer, the role merely may read the queue. */
enum Evidence {
  /** A pattern in its grant covers the queue. */
  Pattern,
  /** Its grant names the queue, or a container that is meant for the queue runs as it, but it may not delete. */
  Looks,
  /** Its grant names the queue, and it may delete. */
  Meant,
  /** A container that is meant for the queue runs as it, and it may delete. */
  Runs,
}

/** A role that may receive from a queue. */
interface Reader {
  readonly role: Role;
  /** The container that runs as the role, or else the role. */
  readonly runner: Entry;
  readonly queue: Queue;
  readonly evidence: Evidence;
}

/**
 * Finds the programs that poll queues themselves. No resource declares one, so they are inferred from permissions:
 * of the roles that may receive from a queue, and that no mapping or pipe uses, the likeliest are taken to be workers.
 */
export function findWorkers(topology: Topology, catalog: Catalog): Worker[] {
  const readers = findReaders(topology, catalog);
  const readersByQueue = groupBy(readers, ({ queue }) => queue.arn);
  const needed = new Map([...readersByQueue].map(([arn, rivals]) => [arn, evidenceNeeded(rivals, topology)]));
  const countTasks = taskCounter(catalog);
  return readers
    .filter(({ queue, evidence }) => evidence >= needed.get(queue.arn)!)
    .map((reader) => ({
      ...workerOf(reader),
      mostCopies: countTasks(reader.runner),
      variables: () => Object.fromEntries(programOf(reader.runner, catalog)?.variables ?? []),
    }));
}

/** The least evidence on which one of a queue's readers counts as its worker. */
function evidenceNeeded(readers: readonly Reader[], topology: Topology): Evidence {
  const [{ queue }] = readers;
  const pollers = topology.consumersOf(queue);
  if (pollers.some(isOn) || isConsumedFromOutside(queue, topology)) return Evidence.Runs;
  // Nothing has to consume a dead-letter queue, and a pattern that is meant for its source often covers it too.
  const ifUnconsumed = topology.roleOf(queue) === 'work' ? Evidence.Pattern : Evidence.Looks;
  return Math.max(pollers.length > 0 ? Evidence.Meant : ifUnconsumed, ...readers.map(({ evidence }) => evidence));
}

/** Whether the queue's policy lets another account, or a role that is not in these templates, receive and delete. */
function isConsumedFromOutside(queue: Queue, topology: Topology): boolean {
  const { account } = parseArn(queue.arn)!;
  const isOutsider = (principal: string): boolean =>
    principal !== '*' &&
    principal !== account &&
    !principal.endsWith(`:${account}:root`) &&
    !topology.find('role', principal);
  const policy = topology.policiesOf(queue).flatMap((each) => each.policy);
  const outsidersAllowed = (action: string): string[] =>
    statementsAllowing(policy, action)
      .flatMap(({ principals }) => (principals?.negated ? [] : (principals?.values.AWS ?? [])))
      .filter(isOutsider);
  const mayDelete = outsidersAllowed(DELETE);
  return outsidersAllowed(RECEIVE).some((principal) => mayDelete.includes(principal));
}

function findReaders(topology: Topology, catalog: Catalog): Reader[] {
  const rolesOfManagedPollers = new Set([
    ...topology.all('mapping').map(({ functionArn }) => topology.find('function', functionArn)?.roleArn),
    ...topology.all('pipe').map(({ roleArn }) => roleArn),
  ]);
  const containers = groupBy(catalog.ofType(...CONTAINER_TYPES), (each) => programOf(each, catalog)!.roleArn ?? '');
  const [receivable, sendable, deletable] = [RECEIVE, SEND, DELETE].map((action) => grantsOf(topology, action));

  const readers: Reader[] = [];
  for (const role of topology.all('role')) {
    const ownContainers = containers.get(role.arn) ?? [];
    const granted = rolesOfManagedPollers.has(role.arn) ? [] : receivable(role);
    // A grant on every queue says little, so it counts only for a queue that the role's container is handed.
    const specific = granted.filter(hasNamePrefix);
    const receivesFrom = ownContainers.length > 0 ? granted : specific;
    if (receivesFrom.length === 0) continue;

    const entry = catalog.find(role.arn)!;
    const runsProgram = ownContainers.length > 0 || isForPrograms(entry);
    const [sendsTo, deletesFrom] = [sendable(role), deletable(role)];
    for (const queue of queuesCoveredBy(receivesFrom, entry, topology)) {
      const isNamed = receivesFrom.includes(queue.arn);
      const container = containerHanded(queue, ownContainers, topology) ?? (isNamed ? ownContainers.at(-1) : undefined);
      if (!container && !isNamed && !covers(specific, queue)) continue;
      // A role that may also send is often just a producer with a broad grant.
      if (covers(sendsTo, queue) && !(runsProgram && lacksConsumer(queue, topology))) continue;

      const mayDelete = covers(deletesFrom, queue) || !role.policy.every(isKnown);
      if (!mayDelete && !runsProgram && servesRequests(entry)) continue;
      const evidence = evidenceOf(container !== undefined, isNamed, mayDelete);
      readers.push({ role, runner: container ?? ownContainers.at(-1) ?? entry, queue, evidence });
    }
  }
  return readers;
}

function evidenceOf(hasContainer: boolean, isNamed: boolean, mayDelete: boolean): Evidence {
  if (!hasContainer && !isNamed) return Evidence.Pattern;
  if (!mayDelete) return Evidence.Looks;
  return hasContainer ? Evidence.Runs : Evidence.Meant;
}

function containerHanded(queue: Queue, containers: readonly Entry[], topology: Topology): Entry | undefined {
  const handovers = topology.handoversOf(queue);
  return containers.filter((container) => handovers.some(({ part }) => part === container.part)).at(-1);
}

function isForPrograms({ type, properties }: Entry): boolean {
  return type === 'AWS::IAM::User' || RUNS_PROGRAMS.test(properties.at('AssumeRolePolicyDocument').text());
}

/** An API that lets its callers read a queue is no worker that forgot to delete. */
function servesRequests({ properties }: Entry): boolean {
  return /(apigateway|appsync)\.amazonaws/.test(properties.at('AssumeRolePolicyDocument').text());
}

function lacksConsumer(queue: Queue, topology: Topology): boolean {
  return topology.consumersOf(queue).length === 0 && topology.roleOf(queue) === 'work';
}

function workerOf({ role, runner, queue }: Reader): Worker {
  return {
    ...subpart(runner, 'worker', 'Type'),
    id: `${runner.part.id}/${queue.id}`,
    kind: 'worker',
    queueArn: queue.arn,
    roleArn: role.arn,
  };
}

function covers(patterns: readonly string[], { arn }: Queue): boolean {
  return patterns.some((pattern) => fitsWildcard(pattern, arn));
}

function hasNamePrefix(pattern: string): boolean {
  return /^[^*?]/.test(parseArn(pattern)?.resource ?? '');
}

/** The queues that a role's grants name, and those of its own account that their patterns cover. */
function queuesCoveredBy(patterns: readonly string[], role: Entry, topology: Topology): Queue[] {
  const queues = patterns.flatMap((pattern) => {
    if (!/[*?]/.test(pattern)) return topology.find('queue', pattern) ?? [];
    return topology
      .all('queue')
      .filter(({ arn }) => fitsWildcard(pattern, arn) && parseArn(arn)!.account === role.environment.account);
  });
  return [...new Set(queues)];
}

/** A function that lists the ARNs and ARN patterns on which a role is allowed the action, by any policy. */
function grantsOf(topology: Topology, action: string): (role: Role) => string[] {
  const byQueuePolicies = new Map<string, string[]>();
  for (const { policy, targetArns } of topology.all('policy')) {
    for (const { principals } of statementsAllowing(policy, action)) {
      if (principals?.negated) continue;
      for (const principal of principals?.values.AWS ?? []) {
        for (const arn of targetArns) addTo(byQueuePolicies, principal, arn);
      }
    }
  }
  return (role) => {
    const byOwnPolicy = statementsAllowing(role.policy, action).flatMap(({ resources }) => resources?.values ?? []);
    return [...byOwnPolicy, ...(byQueuePolicies.get(role.arn) ?? [])];
  };
}
