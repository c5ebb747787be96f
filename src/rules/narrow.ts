/** Cuts a result down to what the user asked about. */
import { CheckResult, Finding } from './finding';
import { Part, Queue, Topology } from '../topology';
import { isAskedAbout } from '../topology/background';

export function narrowToRules(result: CheckResult, rules: readonly string[]): CheckResult {
  return withFindings(result, ({ rule }) => rules.includes(rule));
}

/** Keeps what lies at these parts. */
export function narrowToParts(result: CheckResult, keeps: (part: Part) => boolean): CheckResult {
  return {
    ...withFindings(result, ({ part }) => keeps(part)),
    notChecked: result.notChecked.filter(({ part }) => keeps(part)),
    subjects: result.subjects.filter(keeps),
  };
}

/** Leaves out what concerns only the stacks that were read as background. */
export function withoutBackground(result: CheckResult, topology: Topology): CheckResult {
  if (!topology.facts.backgroundStacks) return result;
  const isAsked = (part: Part): boolean => isAskedAbout(part, topology);
  return {
    ...withFindings(result, ({ part, related }) => [part, ...related].some(isAsked)),
    notChecked: result.notChecked.filter(({ part }) => isAsked(part)),
    subjects: result.subjects.filter(isAsked),
    queues: topology.all('queue').filter(isAsked).length,
  };
}

/** Keeps what bears on these queues or on their dead-letter queues, wherever it has to be changed. */
export function narrowToQueues(result: CheckResult, chosen: readonly Queue[], topology: Topology): CheckResult {
  const queues = new Set(chosen);
  for (const queue of queues) queues.add(topology.deadLetterQueueOf(queue) ?? queue);
  const own = new Set<Part>([...queues].flatMap((queue) => [queue, ...partsAttachedTo(queue, topology)]));
  const near = new Set<Part | undefined>([...queues].flatMap((queue) => partsServing(queue, topology)));
  // A macro or an unread stack may change any queue.
  const gaps = new Set(topology.gaps.map(({ part }) => part));
  const concerns = ({ part, related }: Finding): boolean =>
    near.has(part) || [part, ...related].some((each) => own.has(each));
  return {
    ...withFindings(result, concerns),
    notChecked: result.notChecked.filter(({ part }) => own.has(part) || near.has(part) || gaps.has(part)),
    queues: queues.size,
  };
}

function partsAttachedTo(queue: Queue, topology: Topology): Part[] {
  return [...topology.consumersOf(queue), ...topology.routesTo(queue.arn), ...topology.alarmsOn(queue)];
}

/** These may serve other queues as well. */
function partsServing(queue: Queue, topology: Topology): (Part | undefined)[] {
  const functions = topology
    .consumersOf(queue)
    .map((consumer) => (consumer.kind === 'mapping' ? topology.find('function', consumer.functionArn) : undefined));
  const topics = topology.routesTo(queue.arn).map(({ producerArn }) => topology.find('topic', producerArn));
  return [...functions, ...topics, ...topology.policiesOf(queue), topology.keyOf(queue)];
}

function withFindings(result: CheckResult, keeps: (finding: Finding) => boolean): CheckResult {
  return {
    ...result,
    findings: result.findings.filter(keeps),
    waived: result.waived.filter(keeps),
    baselined: result.baselined.filter(keeps),
  };
}
