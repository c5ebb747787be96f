/** Adds to a diff what only the live queues can tell. It reads only those that the deployment writes to or removes. */
import { DeployedSides } from './deployed-sides';
import { overwrittenPolicy, policyIsWritten } from './overwritten-policy';
import { overwrittenSettings, propertiesChange } from './overwritten-settings';
import { parseArn } from '../../aws/arn';
import { isKnown, Unknown, Value } from '../../aws/unknown';
import { plural } from '../../common/text';
import { Change, Diff } from '../../diff';
import { Pair } from '../../diff/match';
import { withSecretsMasked } from '../../diff/no-echo';
import { Pairing } from '../../diff/pairing';
import { ranked } from '../../diff/ranking';
import { inParallel } from '../../dlq/sqs/concurrency';
import { Queue, ResourcePolicy } from '../../topology';
import { DeclaredResource } from '../../topology/declared';
import { Account } from '../account';
import { messagesIn, QueueAttributes, readAttributes } from '../queue-attributes';

/** What the deployment does to a deployed queue. */
interface TouchedQueue {
  readonly old: Queue;
  /** As the new templates have it, if they do. */
  readonly queue: Queue;
  /** The change that says that it is deleted or replaced. */
  readonly loss?: Change;
  /** Set if its own properties are written. */
  readonly update?: Pair<DeclaredResource>;
  /** Set if its policy is written. */
  readonly policies?: Pair<readonly ResourcePolicy[]>;
}

export async function withLiveQueues(diff: Diff, account: Account, sides: DeployedSides): Promise<Diff> {
  const pairing = new Pairing(sides.before, sides.after);
  const touched = queuesTouchedBy(diff, pairing);
  const live = new Map<TouchedQueue, Value<QueueAttributes>>();
  await inParallel(touched, async (each) => {
    const url = sides.addressOf(each.old);
    const subject = { name: `the queue ${each.old.label}`, region: parseArn(each.old.arn)!.region };
    live.set(each, isKnown(url) ? await readAttributes(account, subject, url) : url);
  });

  const revised = new Map<Change, Change>();
  const added: Change[] = [];
  /** The queues whose first policy resource is known to overwrite nothing, or is told of in full. */
  const settled = new Set<string>();
  const notCompared = diff.notCompared.filter(({ part }) => !sides.background.has(part.source.stack));
  for (const each of touched) {
    const { queue, loss, policies } = each;
    const attributes = live.get(each)!;
    for (const result of isKnown(attributes) ? overwritten(each, attributes, sides.hasSecrets) : [attributes]) {
      if (result instanceof Unknown) notCompared.push({ part: queue, cause: result.cause, reason: result.reason });
      else added.push(result);
    }
    if (!isKnown(attributes)) continue;
    if (loss) revised.set(loss, withMessageCount(loss, messagesIn(attributes)));
    if (policies?.before.length === 0) settled.add(queue.id);
  }
  const kept = diff.changes.filter(({ kind, part }) => kind !== 'policy' || !settled.has(part.id));
  const changes = [...withSecretsMasked(added, pairing), ...kept.map((change) => revised.get(change) ?? change)];
  return { ...diff, changes: ranked(changes), notCompared };
}

function queuesTouchedBy({ changes }: Diff, pairing: Pairing): TouchedQueue[] {
  const losses = changes.filter(({ kind }) => kind === 'deleted' || kind === 'replaced');
  const lossesByPart = new Map(losses.map((change) => [change.part, change]));
  const [oldResources, newResources] = [pairing.declared.before, pairing.declared.after].map(
    ({ resources }) => new Map(resources.map((resource) => [resource.part.id, resource])),
  );
  return pairing.before.all('queue').flatMap((old): TouchedQueue[] => {
    const queue = pairing.counterpart(old) ?? old;
    const loss = lossesByPart.get(queue);
    if (loss) return [{ old, queue, loss }];
    const declared = { before: oldResources.get(old.id)!, after: newResources.get(queue.id)! };
    const written = { before: pairing.before.policiesOf(old), after: pairing.after.policiesOf(queue) };
    const update = propertiesChange(declared) ? declared : undefined;
    const policies = policyIsWritten(written) ? written : undefined;
    return (update ?? policies) ? [{ old, queue, update, policies }] : [];
  });
}

function overwritten(
  { queue, update, policies }: TouchedQueue,
  attributes: QueueAttributes,
  hasSecrets: boolean,
): Value<Change>[] {
  return [
    ...(policies ? overwrittenPolicy(queue, policies, attributes.Policy, hasSecrets) : []),
    ...(update ? overwrittenSettings(update, attributes, hasSecrets) : []),
  ];
}

/** An empty queue is no safer to lose: messages may arrive before the deployment. */
function withMessageCount(loss: Change, messages: number): Change {
  const count = messages === 0 ? 'It is empty now.' : `It holds about ${plural(messages, 'message')} now.`;
  return { ...loss, message: `${loss.message} ${count}`, messages };
}
