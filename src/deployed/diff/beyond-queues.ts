/** Adds to a diff the live policies of topics that it overwrites, and says what else of the account was not read. */
import { DeployedSides } from './deployed-sides';
import { overwrittenPolicy, policyIsWritten } from './overwritten-policy';
import { propertiesChange } from './overwritten-settings';
import { parseArn } from '../../aws/arn';
import { isKnown, Unknown, Value } from '../../aws/unknown';
import { groupBy } from '../../common/group-by';
import { Change, Diff } from '../../diff';
import { withSecretsMasked } from '../../diff/no-echo';
import { Pairing } from '../../diff/pairing';
import { ranked } from '../../diff/ranking';
import { inParallel } from '../../dlq/sqs/concurrency';
import { Gap, Topic } from '../../topology';
import { Account, GENTLE_CONCURRENCY } from '../account';

/** An update of one of these may undo what was set by hand, such as the pause of a mapping. */
const NOT_READ = ['AWS::Lambda::EventSourceMapping', 'AWS::SNS::Topic', 'AWS::SNS::Subscription'];

export async function withBeyondQueues(diff: Diff, account: Account, sides: DeployedSides): Promise<Diff> {
  const pairing = new Pairing(sides.before, sides.after);
  const topics = pairing.before.all('topic');
  const results = new Map<Topic, Value<Change>[]>();
  const read = async (old: Topic): Promise<void> =>
    void results.set(old, await overwrittenTopicPolicy(old, pairing, account, sides));
  await inParallel(topics, read, GENTLE_CONCURRENCY);

  const added = topics.flatMap((topic) => results.get(topic)!.filter(isKnown));
  const unread = topics.flatMap((topic) =>
    results.get(topic)!.flatMap((result) => (result instanceof Unknown ? new Gap(topic, result.cause) : [])),
  );
  return {
    ...diff,
    changes: ranked([...withSecretsMasked(added, pairing), ...diff.changes]),
    notCompared: [...diff.notCompared, ...unread, ...updatedUnread(pairing), ...newStacks(pairing, sides)],
  };
}

async function overwrittenTopicPolicy(
  old: Topic,
  pairing: Pairing,
  account: Account,
  { addressOf, hasSecrets }: DeployedSides,
): Promise<Value<Change>[]> {
  const topic = pairing.same(old);
  if (!topic) return [];
  const policies = { before: pairing.before.policiesOf(old), after: pairing.after.policiesOf(topic) };
  if (!policyIsWritten(policies)) return [];
  const arn = addressOf(old);
  const subject = { name: `the topic ${old.label}`, region: parseArn(old.arn)!.region };
  const reply = isKnown(arn) ? await account.read('GetTopicAttributes', subject, { TopicArn: arn }) : arn;
  return isKnown(reply) ? overwrittenPolicy(topic, policies, reply.Attributes?.Policy, hasSecrets) : [reply];
}

function updatedUnread({ declared }: Pairing): Gap[] {
  const olds = new Map(declared.before.resources.map((resource) => [resource.part.id, resource]));
  return declared.after.resources.flatMap((after) => {
    const before = olds.get(after.part.id);
    const isUpdated = before && NOT_READ.includes(after.type) && propertiesChange({ before, after });
    return isUpdated ? new Gap(after.part, { kind: 'live-not-read' }) : [];
  });
}

/** Only the stacks of the app are read, so a renamed one looks merely new. */
function newStacks({ after }: Pairing, { created }: DeployedSides): Gap[] {
  return [...groupBy(after.all('queue'), ({ source }) => source.stack)]
    .filter(([stack]) => created.has(stack))
    .map(([stack, [queue]]) => new Gap(queue, { kind: 'stack-is-new', stack }));
}
