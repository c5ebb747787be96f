/** What AWS refuses because of the Region or account that a topic or a target is in. */
import { certainItems, certainText, mistake } from './mistake';
import { parseArn } from '../../../aws/arn';
import { differIn } from '../../../aws/location';
import { SettingProblem } from '../../../aws/setting-problem';
import { hasPlaceholder, STAND_IN_REGION } from '../../../aws/unknown';
import { manualStep, setTo } from '../../../fixes';
import { Entry } from '../catalog';
import { Property } from '../property';
import { notificationListsOf } from '../readers/buckets';

/** CloudFormation subscribes in the stack's Region unless it is told another, and SNS knows only its own topics. */
export function subscriptionRegionMistakes({ properties, stack }: Entry): SettingProblem[] {
  const topicRegion = regionOf(properties.at('TopicArn'));
  const written = properties.at('Region');
  const region = written.isSet ? certainText(written) : stack.input.region;
  if (topicRegion === undefined || region === undefined || region === topicRegion) return [];
  const mayBeStandIn = stack.input.region === undefined && [region, topicRegion].includes(STAND_IN_REGION);
  if (mayBeStandIn) return [];
  const reason = `The topic is in ${topicRegion}, but the subscription is made in ${region}.`;
  return [{ setting: 'subscription.region', reason, fix: setTo('subscription.region', topicRegion) }];
}

/** Only a bus can be a rule's target in another Region. In another account, a target needs a role. */
export function rulePlaceMistakes(entry: Entry): SettingProblem[] {
  return certainItems(entry.properties.at('Targets')).flatMap((target) => {
    const arn = target.at('Arn');
    const needsRole = isQueueOrTopic(arn) && differIn('account', entry.arn, arn.text()) && !target.at('RoleArn').isSet;
    const withoutRole = 'A target is in another account, and has no RoleArn for EventBridge to send with.';
    return [
      ...elsewhere(entry, 'Targets.Arn', arn, 'rule'),
      ...elsewhere(entry, 'Targets.DeadLetterConfig', target.at('DeadLetterConfig').at('Arn'), 'rule'),
      ...(needsRole ? [mistake('Targets.RoleArn', withoutRole, manualStep('give-target-role'))] : []),
    ];
  });
}

export function bucketPlaceMistakes(entry: Entry): SettingProblem[] {
  return Object.entries(notificationListsOf(entry)).flatMap(([list, target]) =>
    certainItems(entry.properties.at('NotificationConfiguration').at(list)).flatMap((notification) =>
      elsewhere(entry, `NotificationConfiguration.${list}`, notification.at(target), 'bucket'),
    ),
  );
}

function elsewhere({ stack }: Entry, written: string, arn: Property, producer: string): SettingProblem[] {
  const home = stack.input.region;
  const region = regionOf(arn);
  if (!isQueueOrTopic(arn) || home === undefined || region === undefined || region === home) return [];
  const reason = `${written} names a queue or topic in ${region}, but the ${producer} can reach only those in ${home}.`;
  return [mistake(written, reason, manualStep('use-target-in-region'))];
}

function isQueueOrTopic(arn: Property): boolean {
  return ['sqs', 'sns'].includes(parseArn(arn.text())?.service ?? '');
}

function regionOf(arn: Property): string | undefined {
  const region = parseArn(arn.text())?.region;
  return region && !hasPlaceholder(region) ? region : undefined;
}
