import { DeployError, DeployErrors, ifKnown, settingError, unknownSettingsOf } from './deploy-error';
import { isFifo } from './fifo';
import { mappingProblems } from '../../aws/lambda/mapping-settings';
import { differIn } from '../../aws/location';
import { lambdaVisibility } from '../../aws/sqs/visibility';
import { isKnown, Unknown } from '../../aws/unknown';
import { manualStep, setTo } from '../../fixes';
import { boundaryFault } from '../access/boundaries';
import { CONSUMER_ACTIONS, denialOf } from '../access/denials';
import { policyFault } from '../access/policy-fault';
import { LambdaFunction, longestRunOf, Mapping, Pipe } from '../consumers';
import { Queue } from '../messaging';
import { outside } from '../outside';
import { Topology } from '../topology';

export function* mappingSettingErrors(mapping: Mapping, topology: Topology): DeployErrors {
  const queue = topology.find('queue', mapping.queueArn);
  const fn = topology.find('function', mapping.functionArn);
  const problems = mappingProblems({
    fifo: isFifo(topology, mapping.queueArn),
    batchSize: ifKnown(mapping.batchSize),
    batchingWindow: ifKnown(mapping.batchingWindow),
    maximumConcurrency: ifKnown(mapping.maximumConcurrency),
    provisionedPollers: ifKnown(mapping.provisionedPollers),
    mayBeProvisioned: !isKnown(mapping.provisionedPollers),
    streamOnlyProperties: mapping.streamOnlyProperties,
    visibilityTimeout: ifKnown(queue?.visibilityTimeout),
    functionTimeout: ifKnown(fn?.timeout),
  });
  for (const problem of problems) {
    if (problem.setting !== 'queue.visibilityTimeout') yield { ...settingError(mapping, problem), related: [queue] };
    else if (queue && fn) yield* visibilityErrors(mapping, queue, fn, topology);
  }
  if (differIn('region', mapping.queueArn, mapping.functionArn)) {
    yield settingError(mapping, {
      setting: 'mapping.queue',
      reason: 'The queue is in another Region than the function.',
      fix: manualStep('use-queue-in-region'),
    });
  }
  yield* unknownSettingsOf(mapping);
  if (!queue) yield outside(mapping.queueArn);
  if (!fn) yield outside(mapping.functionArn);
}

/** A pipe has a mapping's ranges and its limit on a FIFO batch, but no rule that ties the batch to the window. */
export function pipeSettingErrors(pipe: Pipe, topology: Topology): DeployErrors {
  const problems = [
    ...mappingProblems({ fifo: isFifo(topology, pipe.queueArn), batchSize: ifKnown(pipe.batchSize) }),
    ...mappingProblems({ batchingWindow: ifKnown(pipe.batchingWindow) }),
  ];
  const related = [topology.find('queue', pipe.queueArn)];
  return problems.map((problem) => ({ ...settingError(pipe, problem), related }));
}

/** Lambda tries the role on the queue when it creates the mapping. It does not try the key. */
export function* mappingRoleErrors(mapping: Mapping, topology: Topology): DeployErrors {
  const queue = topology.find('queue', mapping.queueArn);
  const fn = topology.find('function', mapping.functionArn);
  if (!queue || !fn) return;
  const attempt = { caller: topology.caller({ roleArn: fn.roleArn }), resource: queue, user: mapping };
  const results = CONSUMER_ACTIONS.map((action) => ({ action, denial: denialOf(topology, { ...attempt, action }) }));
  const denied = results.flatMap(({ action, denial }) =>
    isKnown(denial) && denial?.by === 'policy' ? [{ ...denial, action }] : [],
  );
  if (denied.length === 0) {
    return yield* results.map(({ denial }) => denial).filter((denial) => denial instanceof Unknown);
  }
  const [first] = denied;
  const actions = denied.filter(({ byBoundary }) => byBoundary === first.byBoundary).map(({ action }) => action);
  const failed = { ...attempt, action: first.action };
  const fault = first.byBoundary
    ? boundaryFault(topology, failed, 'policy', actions)
    : policyFault(topology, failed, first.explicit, actions);
  yield {
    ...fault,
    kind: 'mapping-role-denied',
    related: [...(fault.related ?? []), fn],
    reason: `${fault.reason}, which ${fn.label} consumes.`,
  };
}

/** The fix must suit the slowest of the queue's functions, so only that one is reported. */
function visibilityErrors(mapping: Mapping, queue: Queue, fn: LambdaFunction, topology: Topology): DeployError[] {
  const timeout = ifKnown(fn.timeout);
  if (!timeout || timeout < longestTimeoutOn(queue, topology)) return [];
  const longestRun = Math.max(timeout, ifKnown(longestRunOf(fn)) ?? 0);
  const advised = lambdaVisibility(longestRun, ifKnown(mapping.batchingWindow) ?? 0);
  return [
    {
      kind: 'visibility-below-timeout',
      part: queue,
      setting: 'queue.visibilityTimeout',
      related: [mapping, fn],
      reason:
        `The visibility timeout of ${queue.label} is ${queue.visibilityTimeout} s, ` +
        `below the ${timeout} s timeout of its consumer ${fn.label}.`,
      fix: setTo('queue.visibilityTimeout', advised, 'cover-six-timeouts'),
    },
  ];
}

function longestTimeoutOn(queue: Queue, topology: Topology): number {
  const mappings = topology.consumersOf(queue).filter((consumer) => consumer.kind === 'mapping');
  return Math.max(...mappings.map(({ functionArn }) => ifKnown(topology.find('function', functionArn)?.timeout) ?? 0));
}
