/** Alarms that may watch a queue although the templates do not tie them to it. Rules and drills both go by this. */
import { hasPlaceholder, isKnown, placeholdersAsWildcards, Unknown } from '../../aws/unknown';
import { wildcardsOverlap } from '../../common/wildcard';
import { MetricAlarm } from '../alarms';
import { oncePerTopology } from '../derived';
import { Index } from '../lookup-index';
import { Queue } from '../messaging';
import { accountAndRegionOf, mayShareAccount, scopedName } from '../place';
import { Gap, isStackMacro, mayAddAnyResource, Topology } from '../topology';

/** What a query over a whole namespace gives as the name of its queue. */
const EVERY_QUEUE = '*';
const EVERY_STACK = '*';
const NAMED_FOR_ALARMS = /watch|alarm|alert|monitor/i;

/** An alarm's `QueueName` that names none of the queues in its account. It may hold placeholders. */
export interface StrayName {
  readonly alarm: MetricAlarm;
  readonly name: string;
}

const strays = oncePerTopology((topology) => {
  const queues = topology.all('queue');
  const declared = new Set(queues.map(({ arn, name }) => scopedName(arn, name)));
  const stacksWithQueues = new Set(queues.map(({ source }) => source.stack));
  const all = topology.all('alarm').flatMap((alarm) => namesWatchedBy(alarm).map((name) => ({ alarm, name })));
  const stray = all.filter(({ alarm, name }) => !declared.has(scopedName(alarm.arn, name)));
  const isInAlarmStack = ({ alarm }: StrayName): boolean => !stacksWithQueues.has(alarm.source.stack);
  return {
    byPlace: new Index(stray, ({ alarm }) => [accountAndRegionOf(alarm.arn)]),
    byStack: new Index(stray, ({ alarm }) => [alarm.source.stack]),
    // A stack that has alarms on queues but no queue is there to watch those of other stacks.
    inAlarmStacks: stray.filter(isInAlarmStack),
    inAlarmStacksByName: new Index(all.filter(isInAlarmStack), ({ name }) => [name]),
    stacksThatExportNames: new Set(queues.filter((queue) => queue.nameIsExported).map(({ source }) => source.stack)),
  };
});

/** One unknown for each alarm in these templates that may be on this queue. */
export function possibleWatchersOf(queue: Queue, topology: Topology): Unknown[] {
  const { byPlace, inAlarmStacks, inAlarmStacksByName } = strays(topology);
  const place = accountAndRegionOf(queue.arn);
  const isApart = ({ alarm }: StrayName): boolean =>
    accountAndRegionOf(alarm.arn) !== place && mayShareAccount(alarm, queue);
  const nearby = byPlace.get(place);
  const apart = [...inAlarmStacks, ...inAlarmStacksByName.get(queue.name)].filter(isApart);
  const watchers = [...nearby, ...apart].filter((stray) => mayName(stray, queue, topology));
  return [...new Set(watchers.map(({ alarm }) => alarm))].map(({ label, signal }) => {
    return new Unknown({ kind: 'alarm-may-watch', alarm: label, because: isKnown(signal) ? undefined : signal.cause });
  });
}

/** The names of queues that the alarms of a stack spell out, and that no template gives to a queue. */
export function strayNamesIn(stack: string, topology: Topology): StrayName[] {
  const { byStack } = strays(topology);
  return byStack.get(stack).filter(({ name }) => name !== EVERY_QUEUE && !isWhollyUnknown(name));
}

/** Set when something that could not be read may add alarms to the queue without being handed it. */
export function alarmMakerOver(queue: Queue, topology: Topology): Unknown | undefined {
  const makers = alarmMakers(topology);
  const [gap] = [...makers.get(queue.source.stack), ...makers.get(EVERY_STACK)];
  return gap && new Unknown({ kind: 'may-hold-alarms', part: gap.part.label, because: gap.cause });
}

const alarmMakers = oncePerTopology(
  (topology) =>
    new Index(topology.gaps.filter(mayAddAlarms), ({ part, cause }) => [
      cause.kind === 'monitor' && cause.reach === 'any-stack' ? EVERY_STACK : part.source.stack,
    ]),
);

function mayAddAlarms(gap: Gap): boolean {
  const { part, cause } = gap;
  switch (cause.kind) {
    case 'monitor':
      return true;
    case 'macro':
      return NAMED_FOR_ALARMS.test(cause.name);
    case 'inline-macro':
      return isStackMacro(gap) ? NAMED_FOR_ALARMS.test(cause.name) : mayAddAnyResource(gap);
    case 'module':
      return NAMED_FOR_ALARMS.test(cause.type + part.logicalId);
    case 'remote-nested-stack':
      return NAMED_FOR_ALARMS.test(part.logicalId);
    default:
      return mayAddAnyResource(gap);
  }
}

function mayName({ alarm, name }: StrayName, queue: Queue, topology: Topology): boolean {
  if (name === EVERY_QUEUE) return true;
  const [watched, own] = [name, queue.name].map(placeholdersAsWildcards);
  if (alarm.source.stack === queue.source.stack) return wildcardsOverlap(watched, own);
  if (!isWhollyUnknown(name)) return wildcardsOverlap(watched, queue.namePattern ?? own);
  // The name comes from a parameter or an import. A stack that exports some names hands out no others.
  if (strays(topology).stacksThatExportNames.has(queue.source.stack)) return queue.nameIsExported === true;
  return queue.shared || accountAndRegionOf(alarm.arn) === accountAndRegionOf(queue.arn);
}

function namesWatchedBy({ signal }: MetricAlarm): string[] {
  const searches = !isKnown(signal) || signal.expressions.some(({ expression }) => expression.includes('AWS/SQS'));
  if (searches) return [EVERY_QUEUE];
  return signal.metrics
    .filter(({ namespace }) => namespace === 'AWS/SQS')
    .flatMap(({ dimensions }) => dimensions.QueueName ?? []);
}

function isWhollyUnknown(name: string): boolean {
  return hasPlaceholder(name) && placeholdersAsWildcards(name) === '*';
}
