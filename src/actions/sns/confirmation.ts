import { randomBytes } from 'node:crypto';
import { requiredParameter } from './address';
import { saveSubscription, subscriptionRecordOf } from './subscription-record';
import { parseArn } from '../../aws/arn';
import { AwsError } from '../../aws/errors';
import { invalidParameter } from '../../aws/sns/message';
import { Ids } from '../../emulator/ids';
import { EmulatedSubscription } from '../../emulator/sns/subscription';
import { World } from '../../emulator/world';
import { Actions } from '../context';
import { parseFlag, text } from '../input';
import { stateFor } from '../state-for';

const TOKEN_BYTES = 64;

/** An emulator hands its ids on at a reload, so the tokens that are kept under them stay valid. */
const subscriptionsByToken = stateFor<Ids, Map<string, EmulatedSubscription>>(() => new Map());

export function issueToken(subscription: EmulatedSubscription, { ids }: World): string {
  const token = randomBytes(TOKEN_BYTES).toString('hex');
  subscriptionsByToken(ids).set(token, subscription);
  return token;
}

export const confirmationActions: Actions = {
  /** The token alone says which subscription is meant. Of the topic's ARN, SNS reads only the Region. */
  ConfirmSubscription(input, { world, topology }) {
    const region = parseArn(requiredParameter(input, 'TopicArn'))?.region;
    if (region === undefined) throw invalidParameter('Topic');
    const token = requiredParameter(input, 'Token');
    if (!/^[\da-f]+$/.test(token)) throw new AwsError('InvalidParameter', 'Invalid token');
    const asked = subscriptionsByToken(world.ids).get(token);
    const topic = asked && world.topics.get(asked.path.producerArn);
    if (!topic) throw invalidParameter('Token');
    if (region !== parseArn(topic.arn)?.region) throw invalidParameter('Topic');

    const current = topic.subscriptions.get(asked.arn);
    // A reload may have given the subscription another URL, whose owner has not been asked with this token.
    if (current && current.path.url?.reveal() !== asked.path.url?.reveal()) throw invalidParameter('Token');
    const record = subscriptionRecordOf(current ?? asked, topology);
    if (record.pending || !current) {
      const isAuthenticated = parseFlag(text(input.AuthenticateOnUnsubscribe, 'AuthenticateOnUnsubscribe') ?? '');
      saveSubscription(topic, { ...record, pending: false, unauthenticated: !isAuthenticated });
      world.emit({ type: 'confirmed', at: world.clock.now, label: topic.label, subscriber: asked.path.targetLabel });
    }
    return { SubscriptionArn: asked.arn };
  },
};
