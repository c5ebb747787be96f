/** What SNS refuses in a topic or a subscription. */
import { certainItems, certainText, missing, mistake } from './mistake';
import { notOneOf, SettingProblem } from '../../../aws/setting-problem';
import { RAW_PROTOCOLS } from '../../../aws/sns/protocols';
import { manualStep, removeSetting } from '../../../fixes';
import { fieldsOf } from '../../values';
import { Entry } from '../catalog';
import { excerptOf, Property } from '../property';

const PROTOCOLS = [...RAW_PROTOCOLS, 'lambda', 'email', 'email-json', 'sms', 'application'];
const FIFO_ONLY = ['ArchivePolicy', 'FifoThroughputScope'];
const INLINE_PROPERTIES = ['Endpoint', 'Protocol'];

export function topicMistakes({ properties }: Entry): SettingProblem[] {
  const isStandard = properties.at('FifoTopic').boolean(false) === false;
  const needFifo = FIFO_ONLY.filter((name) => isStandard && (certainText(properties.at(name)) ?? '{}') !== '{}');
  return [
    ...needFifo.map((written) =>
      mistake(
        written,
        `${written} is set, but only a FIFO topic has it.`,
        removeSetting({ written }, 'standard-topic'),
      ),
    ),
    ...certainItems(properties.at('Subscription')).flatMap(inlineMistakes),
  ];
}

function inlineMistakes(subscription: Property): SettingProblem[] {
  const stray = Object.keys(fieldsOf(subscription.value)).find((name) => !INLINE_PROPERTIES.includes(name));
  if (stray === undefined) return protocolMistakes(subscription, 'Subscription.Protocol');
  const reason = `A subscription inside a topic has only Endpoint and Protocol, not ${stray}.`;
  return [mistake('Subscription', reason, manualStep('declare-subscription'))];
}

export function subscriptionMistakes({ properties }: Entry): SettingProblem[] {
  const basic = [...missing(properties, ['TopicArn', 'Protocol']), ...protocolMistakes(properties, 'Protocol')];
  return basic.length > 0 ? basic : rawDeliveryMistakes(properties);
}

function protocolMistakes(subscription: Property, written: string): SettingProblem[] {
  const protocol = protocolOf(subscription);
  return notOneOf({ written }, protocol && excerptOf(protocol), PROTOCOLS);
}

function rawDeliveryMistakes(properties: Property): SettingProblem[] {
  const isRaw = properties.at('RawMessageDelivery').boolean(false) === true;
  const protocol = protocolOf(properties);
  if (!isRaw || protocol === undefined || RAW_PROTOCOLS.includes(protocol)) return [];
  const reason = `The protocol ${protocol} does not support RawMessageDelivery.`;
  return [mistake('RawMessageDelivery', reason, removeSetting('subscription.rawDelivery'))];
}

function protocolOf(subscription: Property): string | undefined {
  return certainText(subscription.at('Protocol'))?.trim().toLowerCase();
}
