/** An alarm's topic may be in no stack that was read. It is then described from its live attributes. */
import { parseArn } from '../../aws/arn';
import { parsePolicy } from '../../aws/iam/policy';
import { isDefaultTopicStatement } from '../../aws/sns/default-policy';
import { hasPlaceholder, isKnown } from '../../aws/unknown';
import { parseJson } from '../../common/json';
import { SHARED_OPTIONS } from '../../common/option-rules';
import { inParallel } from '../../dlq/sqs/concurrency';
import { StackInput } from '../../template';
import { Part, Topology } from '../../topology';
import { isAskedAbout } from '../../topology/background';
import { Account, GENTLE_CONCURRENCY, isAbsent } from '../account';

/** The ARNs that are notified by the alarms of the stacks asked about, or by those on their queues. */
export function notifiedArns(topology: Topology): string[] {
  const isAsked = (part: Part): boolean => isAskedAbout(part, topology);
  const onQueues = topology
    .all('queue')
    .filter(isAsked)
    .flatMap((queue) => topology.alarmsOn(queue));
  const alarms = [...topology.all('alarm').filter(isAsked), ...onQueues, ...topology.all('composite-alarm')];
  return [...new Set(alarms.flatMap(({ alarmActions }) => alarmActions))];
}

/** A stack of one topic, with its key and policy, for each such topic that can be read. */
export async function readOutsideTopics(account: Account, topology: Topology): Promise<StackInput[]> {
  const outside = notifiedArns(topology).filter((arn) => isTopicArn(arn) && !topology.find('topic', arn));
  const stacks = new Map<string, StackInput>();
  const read = async (arn: string): Promise<void> => {
    const { region, resource: name } = parseArn(arn)!;
    const reply = await account.read('GetTopicAttributes', { name: `the topic ${name}`, region }, { TopicArn: arn });
    if (!isKnown(reply) && !isAbsent(reply)) return;
    const { KmsMasterKeyId, Policy = '' } = (isKnown(reply) && reply.Attributes) || {};
    const policy = topology.policiesOn(arn).length === 0 ? unlessDefault(parseJson(Policy)) : undefined;
    stacks.set(arn, stackOfTopic(arn, KmsMasterKeyId || undefined, policy));
  };
  await inParallel(outside, read, GENTLE_CONCURRENCY);
  return outside.flatMap((arn) => stacks.get(arn) ?? []);
}

function isTopicArn(text: string): boolean {
  const arn = parseArn(text);
  return arn?.service === 'sns' && !hasPlaceholder(text) && SHARED_OPTIONS.region.accepts(arn.region);
}

/** A topic without a policy resource is taken to have SNS's default policy. */
function unlessDefault(policy: unknown): unknown {
  const statements = parsePolicy(policy);
  const isDefault = statements.length === 1 && isKnown(statements[0]) && isDefaultTopicStatement(statements[0]);
  return isDefault ? undefined : policy;
}

function stackOfTopic(arn: string, key: string | undefined, policy: unknown): StackInput {
  const { account, region, resource: name } = parseArn(arn)!;
  const topic = { TopicName: name, FifoTopic: name.endsWith('.fifo'), KmsMasterKeyId: key };
  const resources: Record<string, object> = { [name]: { Type: 'AWS::SNS::Topic', Properties: topic } };
  if (policy !== undefined) {
    const properties = { Topics: [arn], PolicyDocument: policy };
    resources[`${name}/Policy`] = { Type: 'AWS::SNS::TopicPolicy', Properties: properties };
  }
  const document = { file: arn, body: { Resources: resources }, line: () => undefined };
  return { document, name: `sns:${name}`, account, region, stage: region };
}
