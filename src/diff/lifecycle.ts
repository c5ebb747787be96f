import { Change } from './change';
import { Pair } from './match';
import { describeMove } from './move';
import { Pairing, QueueOrTopic } from './pairing';
import { isSameValue } from './same-value';
import { differIn } from '../aws/location';
import { hasPlaceholder, isKnown, showPlaceholders, Unknown, Value } from '../aws/unknown';
import { formatDuration } from '../common/duration';
import { describeKeptId } from '../fixes';
import { Part, Queue, Topology } from '../topology';
import { holdsFailures } from '../topology/queue-use';

const DRAIN_FIRST =
  'Add the new queue beside the old one, move the producers, and remove the old one once it is empty.';
/** The properties for which a queue or topic is replaced. */
const NAME_AND_TYPE = ['QueueName', 'FifoQueue', 'TopicName', 'FifoTopic'];

/** A change for which CloudFormation makes a new resource. It is not `certain` when it rests on an unknown value. */
interface Trigger {
  readonly text: string;
  readonly certain: boolean;
}

/** The queues and topics that are deleted, replaced or added, and what becomes of their messages. */
export function lifecycleChanges(pairing: Pairing): Change[] {
  const olds = queuesAndTopicsOf(pairing.before);
  const remainingStacks = new Set(pairing.after.parts.map(({ source }) => source.stack));
  const stackRemains = ({ source }: Part): boolean => remainingStacks.size === 0 || remainingStacks.has(source.stack);
  const ofOlds = olds.flatMap((before): Change[] => {
    const after = pairing.counterpart(before);
    if (!after) return [deletion(before, stackRemains(before))];
    return pairing.same(before) ? update({ before, after }) : [move({ before, after })];
  });
  const added = pairing.added(olds, queuesAndTopicsOf(pairing.after));
  return [...ofOlds, ...added.map((part) => addition(part, pairing.after))];
}

function queuesAndTopicsOf(topology: Topology): QueueOrTopic[] {
  return [...topology.all('queue'), ...topology.all('topic')];
}

function addition(part: QueueOrTopic, topology: Topology): Change {
  const noun = part.kind === 'queue' && holdsFailures(part, topology) ? 'dead-letter queue' : part.kind;
  return { kind: 'added', effect: 'neutral', part, message: `${part.label} is a new ${noun}.` };
}

function deletion(part: QueueOrTopic, stackRemains: boolean): Change {
  const retained = retainedOnDelete(part);
  const verb = retained === false ? 'is deleted' : 'is removed from its stack';
  const when = stackRemains
    ? ''
    : ` This happens when the stack ${part.source.stack} is next deployed or, if it is gone from the app, destroyed.`;
  const fix = 'Stop its producers and let it drain before this is deployed.';
  return loss('deleted', part, `${part.label} ${verb}${fate(part, retained)}${when}`, fix);
}

/** What becomes of a resource that keeps its stack and logical ID. */
function update({ before, after }: Pair<QueueOrTopic>): Change[] {
  if (changesAccountOrRegion({ before, after })) {
    const message = `${after.label} is replaced${fate(before, true)} Its stack moves to another account or Region.`;
    return [loss('replaced', after, message, DRAIN_FIRST)];
  }
  const triggers = [nameChange(before, after), typeChange(before, after)].filter((trigger) => trigger !== undefined);
  if (triggers.length > 0) {
    const verb = triggers.some(({ certain }) => certain) ? 'is replaced' : 'may be replaced';
    const because = triggers.map(({ text }) => text).join(' ');
    const message = `${after.label} ${verb}${fate(before, retainedOnReplace(before, after))} ${because}`;
    return [{ ...loss('replaced', after, message, DRAIN_FIRST), properties: NAME_AND_TYPE }];
  }
  if (!after.conditional || before.conditional) return [];
  const message =
    `${after.label} may be deleted${fate(before, retainedOnDelete(before))} ` +
    `It now has a condition, and ${after.conditional.reason}.`;
  return [loss('deleted', after, message, 'Give the parameter with --parameter to find out.')];
}

/** To CloudFormation, another logical ID or stack is a removal and a creation. */
function move({ before, after }: Pair<QueueOrTopic>): Change {
  const because = describeMove(before, after);
  const keepsName = before.named && after.named && before.name === after.name;
  if (keepsName && !changesAccountOrRegion({ before, after })) {
    const message =
      `${before.label} is replaced, and the deployment fails ` +
      `while the old ${before.kind} holds the name ${showPlaceholders(before.name)}. ${because}`;
    return { kind: 'replaced', effect: 'unsafe', part: after, message, fix: describeKeptId(before, after) };
  }
  const message = `${before.label} is replaced${fate(before, retainedOnDelete(before))} ${because}`;
  return loss('replaced', after, message, describeKeptId(before, after));
}

function changesAccountOrRegion({ before, after }: Pair<QueueOrTopic>): boolean {
  return differIn('account', before.arn, after.arn) || differIn('region', before.arn, after.arn);
}

/** A topic holds no messages, so losing one does not fail the command. */
function loss(kind: 'deleted' | 'replaced', part: QueueOrTopic, message: string, fix: string): Change {
  return part.kind === 'queue'
    ? { kind, effect: 'unsafe', part, message, fix }
    : { kind, effect: 'worse', part, message };
}

/** What becomes of the messages, as the end of a sentence such as "Orders is deleted". */
function fate(old: QueueOrTopic, retained: Value<boolean>): string {
  if (old.kind === 'topic') return ', which cuts off any publisher or subscriber outside these templates.';
  if (!isKnown(retained)) return ` and its messages may be lost: ${retained.reason}.`;
  return retained
    ? ` and its messages are left behind in the old queue, where they expire${expiry(old)}.`
    : ' and its messages are lost.';
}

function expiry({ retention }: Queue): string {
  return isKnown(retention) ? ` within ${formatDuration(retention)}` : '';
}

/** A queue that leaves the template is retained or not as it was last deployed. */
function retainedOnDelete(old: QueueOrTopic): Value<boolean> {
  return old.kind === 'queue' && old.retainedOnDelete;
}

function retainedOnReplace(before: QueueOrTopic, after: QueueOrTopic): Value<boolean> {
  if (before.kind !== 'queue' || after.kind !== 'queue') return false;
  if (before.retainedOnReplace === after.retainedOnReplace || !isKnown(after.retainedOnReplace)) {
    return after.retainedOnReplace;
  }
  return new Unknown({ kind: 'replace-policy-changes' });
}

function nameChange(before: QueueOrTopic, after: QueueOrTopic): Trigger | undefined {
  if (before.named === after.named && (!before.named || before.name === after.name)) return undefined;
  const [from, to] = [before, after].map(({ named, name }) => (named ? showPlaceholders(name) : 'a generated one'));
  const certain = before.named !== after.named || !hasPlaceholder(before.name + after.name);
  return { text: `Its name changes from ${from} to ${to}.`, certain };
}

function typeChange(before: QueueOrTopic, after: QueueOrTopic): Trigger | undefined {
  if (isSameValue(before.fifo, after.fifo)) return undefined;
  return {
    text: `Its type changes from ${describeType(before.fifo)} to ${describeType(after.fifo)}.`,
    certain: isKnown(before.fifo) && isKnown(after.fifo),
  };
}

function describeType(fifo: Value<boolean>): string {
  if (!isKnown(fifo)) return `unknown (${fifo.reason})`;
  return fifo ? 'FIFO' : 'standard';
}
