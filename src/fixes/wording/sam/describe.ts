/** Fixes to what SAM generates, as changes to the properties that it is generated from. */
import { describeSamGrant } from './policies';
import { lowerFirst } from '../../../common/text';
import { SamAuthorship } from '../../authorship';
import { CLOUDFORMATION } from '../../dialects/cloudformation';
import { SAM_EVENT, SNS_EVENT_PATHS } from '../../dialects/sam';
import { Assignment, Fix, SetFix } from '../../fix';
import { FixContext, PartName, samOriginOf } from '../../part-name';
import { SettingName } from '../../setting';
import { describeFix } from '../describe-fix';
import { leewayOf } from '../goals';

/** Undefined if SAM makes none of the parts to change. */
export function describeSamFix(fix: Fix, context: FixContext): string | undefined {
  const grant = describeSamGrant(fix, context);
  if (grant) return grant;
  const origins = partsChangedBy(fix, context.subject).map(samOriginOf);
  const origin = origins.find((each) => each !== undefined);
  if (!origin) return undefined;

  const usual = describeFix(fix, CLOUDFORMATION);
  const closed = origins.find((each) => each && !takes(each, fix));
  if (closed) return `${describeTakeover(closed)} Then ${lowerFirst(usual)}`;
  if (fix.kind === 'set') return describeSamSet(fix, context.subject);
  if (fix.kind === 'add-delivery-dead-letter-queue' && origin.eventType) {
    const path = fix.of === 'subscription' ? 'RedrivePolicy.deadLetterTargetArn' : 'DeadLetterConfig.Arn';
    return `${usual} On ${origin.owner}, its ARN goes in ${placeOf(origin)}.${path}.`;
  }
  if (fix.kind === 'manual' && fix.step === 'add-failure-destination') {
    const destination = 'EventInvokeConfig.DestinationConfig.OnFailure';
    return `On ${origin.owner}, give ${destination} the Type SQS and a Destination, or put a queue in front of it.`;
  }
  const place = placeOf(origin);
  const advice = lowerFirst(describeFix(fix, origin.eventType ? SAM_EVENT : CLOUDFORMATION));
  const isReservation = fix.kind === 'manual' && fix.step === 'free-concurrency';
  if (isReservation && isFromGlobals(origin, 'function.reservedConcurrency')) {
    return `In Globals.Function, or on ${origin.owner} alone, ${advice}`;
  }
  return place ? `In ${place} of ${origin.owner}, ${advice}` : `On ${origin.owner}, ${advice}`;
}

function partsChangedBy(fix: Fix, subject: PartName): PartName[] {
  if (fix.kind === 'set') return fix.assignments.map(({ part = subject }) => part);
  if (fix.kind === 'remove') return [fix.part ?? subject];
  return [fix.kind === 'add-dead-letter-queue' ? fix.queue : subject];
}

function describeSamSet({ assignments, alternative, goal }: SetFix, subject: PartName): string {
  const phrase = ({ part = subject, setting, value }: Assignment): string => {
    const origin = samOriginOf(part);
    const path = origin ? pathIn(origin, setting) : CLOUDFORMATION.pathOf(setting);
    const override = origin && isFromGlobals(origin, setting) ? ', which overrides Globals.Function' : '';
    return `${path} of ${origin?.owner ?? part.label} to ${CLOUDFORMATION.spellValue(setting, value)}${override}`;
  };
  const advice = `Set ${assignments.map(phrase).join(', and ')}${leewayOf(goal)}.`;
  const other = alternative && samOriginOf(alternative.part ?? subject);
  const isOpen = alternative && (!other || pathIn(other, alternative.setting) !== undefined);
  return isOpen ? `${advice} Or set ${phrase(alternative)}.` : advice;
}

/** Whether the file has a place for the fix. SAM takes no settings for the queues and policies that it makes. */
function takes(origin: SamAuthorship, fix: Fix): boolean {
  if (isWithoutSettings(origin)) return false;
  if (origin.eventType !== 'SNS') return true;
  if (fix.kind === 'set') {
    const ofEvent = fix.assignments.filter(({ setting }) => !/^(function|queue)\./.test(setting));
    return ofEvent.every(({ setting }) => pathIn(origin, setting) !== undefined);
  }
  return origin.type !== 'AWS::Lambda::EventSourceMapping';
}

function isWithoutSettings({ isGenerated, type }: SamAuthorship): boolean {
  return isGenerated && /^AWS::(SQS::Queue|SQS::QueuePolicy|SNS::Topic)$/.test(type);
}

/** How to declare in the file what SAM now generates. */
function describeTakeover(origin: SamAuthorship): string {
  const { owner, eventType, type } = origin;
  const place = placeOf(origin);
  if (eventType === 'SNS' && type !== 'AWS::SQS::Queue') {
    return (
      `${place}.SqsSubscription of ${owner} has no property for this. ` +
      `Declare the queue, its policy and the subscription yourself, and give ${owner} an event of the Type SQS.`
    );
  }
  const noun = type === 'AWS::SNS::Topic' ? 'topic' : 'queue';
  const byEvent = eventType === 'SNS' ? 'SqsSubscription, as QueueArn and QueueUrl' : 'DeadLetterConfig.Arn';
  const path = eventType ? `${place}.${byEvent}` : `${place}.DestinationConfig, as the Destination`;
  const policy = eventType && eventType !== 'SNS' && eventType !== 'ScheduleV2' ? ' with its policy' : '';
  return (
    `SAM takes no settings for the ${noun} that it makes for ${owner}. ` +
    `Declare your own${policy}, and name it in ${path}.`
  );
}

/** Such as `Events.Jobs.Properties`. Empty for the owner's own properties. */
function placeOf({ keys, eventType }: SamAuthorship): string {
  return [...keys, ...(eventType ? ['Properties'] : [])].join('.');
}

/** Undefined where SAM has no property for the setting. */
function pathIn(origin: SamAuthorship, setting: Assignment['setting']): string | undefined {
  if (!origin.eventType) return CLOUDFORMATION.pathOf(setting);
  const path = origin.eventType === 'SNS' ? SNS_EVENT_PATHS[setting] : SAM_EVENT.pathOf(setting);
  return path && `${placeOf(origin)}.${path}`;
}

function isFromGlobals({ isGenerated, fromGlobals }: SamAuthorship, setting: SettingName): boolean {
  return !isGenerated && fromGlobals.includes(CLOUDFORMATION.propertyOf(setting));
}
