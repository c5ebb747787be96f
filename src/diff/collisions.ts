/**
 * CloudFormation creates and updates first, and deletes last. For a while an old resource and its successor both
 * exist, which goes wrong where AWS allows only one of their kind.
 */
import { Change } from './change';
import { Pair } from './match';
import { describeMove } from './move';
import { Pairing } from './pairing';
import { withoutStandInAccounts } from '../aws/unknown';
import { groupBy } from '../common/group-by';
import { describeKeptId } from '../fixes';
import { AnyPart, Part, Subscription } from '../topology';
import { DeclaredResource } from '../topology/declared';

/** What only one resource at a time can have. */
interface Claim {
  readonly key: string;
  /** What AWS does, as a clause. */
  readonly because: string;
  /** The second resource is not refused, but takes the thing over; the deletion of the first then removes it. */
  readonly isShared?: boolean;
}

/** Besides its name, the properties for which CloudFormation makes a new resource. */
const REPLACED_FOR: Readonly<Record<string, readonly string[]>> = {
  'AWS::SQS::Queue': ['FifoQueue'],
  'AWS::SNS::Topic': ['FifoTopic'],
  'AWS::SNS::Subscription': ['TopicArn', 'Protocol', 'Endpoint'],
  'AWS::Lambda::EventSourceMapping': ['EventSourceArn'],
  'AWS::Lambda::EventInvokeConfig': ['FunctionName', 'Qualifier'],
  'AWS::Pipes::Pipe': ['Source'],
};
const SUBSCRIPTION_ATTRIBUTES = [
  'RawMessageDelivery',
  'FilterPolicy',
  'FilterPolicyScope',
  'RedrivePolicy',
  'DeliveryPolicy',
  'SubscriptionRoleArn',
];

export function collisions(pairing: Pairing): Change[] {
  const olds = new Map(pairing.declared.before.resources.map((resource) => [resource.part.id, resource]));
  const news = new Map(pairing.declared.after.resources.map((resource) => [resource.part.id, resource]));
  const leaving = [...olds.values()].filter((old) => !isUpdatedInPlace(old, news.get(old.part.id)));
  const holders = groupBy(leaving, (old) => claimOf(old)?.key);

  const ofResources = [...news.values()].flatMap((after) => {
    const same = olds.get(after.part.id);
    if (same && same.type !== after.type) return [typeChange({ before: same, after })];
    const claim = isUpdatedInPlace(same, after) ? undefined : claimOf(after);
    const [before] = (claim && holders.get(claim.key)) ?? [];
    if (!claim || !before) return [];
    if (before === same) return after.named ? [replacementUnderSameName({ before, after })] : [];
    return isToldByLifecycle(before.part, after.part, pairing) ? [] : takeover({ before, after }, claim);
  });
  const inlined = pairing.after.all('route').flatMap((route) => {
    if (route.via !== 'subscription' || news.has(route.id)) return [];
    const [before] = holders.get(subscriptionClaim(route).key) ?? [];
    if (!before) return [];
    return takeover({ before, after: { ...before, part: route, settings: {} } }, subscriptionClaim(route));
  });
  return [...ofResources, ...inlined];
}

function isUpdatedInPlace(before: DeclaredResource | undefined, after: DeclaredResource | undefined): boolean {
  if (!before || !after) return false;
  return (
    keyOf(before.arn) === keyOf(after.arn) &&
    differingIn(REPLACED_FOR[after.type] ?? [], { before, after }).length === 0
  );
}

function differingIn(properties: readonly string[], { before, after }: Pair<DeclaredResource>): string[] {
  return properties.filter((name) => keyOf(before.settings[name]) !== keyOf(after.settings[name]));
}

function keyOf(...values: unknown[]): string {
  return withoutStandInAccounts(JSON.stringify(values));
}

function claimOf({ type, part, named, arn, settings, noun }: DeclaredResource): Claim | undefined {
  const modelled = 'kind' in part ? (part as AnyPart) : undefined;
  if (named) return { key: keyOf(arn), because: `the old ${noun} still holds the name` };
  if (modelled?.kind === 'route' && modelled.via === 'subscription') return subscriptionClaim(modelled);
  // Which version of a function a reference means is not known before deployment.
  if (modelled?.kind === 'mapping' && !/^\d+$/.test(modelled.qualifier ?? '')) {
    return {
      key: keyOf(modelled.queueArn, modelled.functionArn, modelled.qualifier),
      because: 'Lambda refuses a second mapping for the same queue and function',
    };
  }
  if (type === 'AWS::Lambda::EventInvokeConfig') {
    return {
      key: keyOf(type, settings.FunctionName, settings.Qualifier),
      because: 'the function still has the old one',
    };
  }
  if (type === 'Custom::S3BucketNotifications' && settings.Managed === undefined) {
    return {
      key: keyOf(type, settings.BucketName),
      because: "the old one's deletion clears all the notifications of the bucket",
      isShared: true,
    };
  }
  return undefined;
}

function subscriptionClaim(subscription: Subscription): Claim {
  const { producerArn, protocol, targetArn, url } = subscription;
  return {
    key: keyOf(producerArn, protocol, url?.reveal() ?? targetArn),
    because: "both stand for one subscription in SNS, which the old one's deletion removes",
    isShared: true,
  };
}

function isToldByLifecycle(before: Part, after: Part, pairing: Pairing): boolean {
  const isQueueOrTopic = 'kind' in before && (before.kind === 'queue' || before.kind === 'topic');
  return isQueueOrTopic && pairing.idOf(before) === after.id;
}

function takeover(pair: Pair<DeclaredResource>, { because, isShared }: Claim): Change[] {
  const { before, after } = pair;
  const isSubscription = after.type === 'AWS::SNS::Subscription';
  const isRefused = !isShared || (isSubscription && differingIn(SUBSCRIPTION_ATTRIBUTES, pair).length > 0);
  if (!isRefused && before.retainedOnDelete) return [];

  const cause = isRefused && isShared ? 'SNS refuses to subscribe the same endpoint with other attributes' : because;
  const outcome = isRefused ? 'The deployment fails' : 'Deliveries stop although the deployment succeeds';
  const canGoFirst = before.part.source.stack !== after.part.source.stack && !before.retainedOnDelete;
  const unless = canGoFirst ? ', unless an earlier deployment removes the old one' : '';
  const message =
    `${outcome}${unless}: ${after.part.label} is created before ${before.part.label} is deleted, and ${cause}. ` +
    describeMove(before.part, after.part);
  return [harm(after.part, message, describeKeptId(before.part, after.part))];
}

function replacementUnderSameName(pair: Pair<DeclaredResource>): Change {
  const { part, type, noun } = pair.after;
  const properties = differingIn(REPLACED_FOR[type], pair).join(' and ');
  const message =
    `The deployment fails: a change of ${properties} replaces ${part.label}, ` +
    `and CloudFormation cannot replace a ${noun} under the same name.`;
  return harm(part, message, `Give the ${noun} another name in the same deployment.`);
}

function typeChange({ before, after }: Pair<DeclaredResource>): Change {
  const message =
    `The deployment fails: the type of ${after.part.label} changes from ${before.type} to ${after.type}, ` +
    'which CloudFormation does not allow.';
  return harm(after.part, message, 'Give the new resource a logical ID of its own.');
}

function harm(part: Part, message: string, fix: string): Change {
  return { kind: 'deployment', effect: 'unsafe', impact: 'broken', part, message, fix };
}
