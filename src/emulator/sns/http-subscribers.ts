import { ConfirmationType } from './envelope';
import { EmulatedSubscription } from './subscription';
import { Content } from '../sqs/message';

/** Posts to HTTP subscribers. Only `serve` gives an emulator one; without it, such deliveries are recorded. */
export interface HttpSubscribers {
  /** The scheme and host at which those subscribers reach the emulator. */
  readonly origin: string;
  /** The other two methods are only for a subscription that this accepts. */
  reaches(subscription: EmulatedSubscription): boolean;
  notify(subscription: EmulatedSubscription, messageId: string, content: Content): void;
  /** Posts a token that confirms the subscription, or restores it. */
  sendToken(subscription: EmulatedSubscription, type: ConfirmationType): void;
}
