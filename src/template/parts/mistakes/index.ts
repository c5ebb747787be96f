import { ruleMistakes, scheduleMistakes } from './eventbridge';
import { mistake } from './mistake';
import { notificationMistakes } from './notifications';
import { bucketPlaceMistakes, rulePlaceMistakes, subscriptionRegionMistakes } from './places';
import { queuePolicyMistakes } from './policies';
import { subscriptionMistakes, topicMistakes } from './topics';
import { Entry } from '../catalog';
import { excerptOf, Property } from '../property';
import { ExpectedValue, SCHEMAS } from './schemas';
import { notOneOf, SettingProblem } from '../../../aws/setting-problem';
import { withoutUrlSecrets } from '../../../aws/sns/endpoint-url';
import { hasPlaceholder, knownOr } from '../../../aws/unknown';
import { manualStep } from '../../../fixes';
import { fieldsOf, isFields, isScalar, own } from '../../values';

/** The checks that a type of resource needs beyond its schema. */
const CHECKS: Readonly<Record<string, readonly ((entry: Entry) => SettingProblem[])[]>> = {
  'AWS::SQS::Queue': [
    ({ properties }) => redriveMistakes(properties, ['deadLetterTargetArn', 'maxReceiveCount']),
    ({ properties }) => encryptionMistakes(properties),
  ],
  'AWS::Lambda::Function': [
    ({ properties }) => belowLeast(properties, { Timeout: 1, ReservedConcurrentExecutions: 0 }),
  ],
  'AWS::CloudWatch::Alarm': [
    ({ properties }) => belowLeast(properties, { EvaluationPeriods: 1, DatapointsToAlarm: 1 }),
  ],
  'AWS::SQS::QueuePolicy': [queuePolicyMistakes],
  'AWS::SNS::Topic': [topicMistakes],
  'AWS::SNS::Subscription': [
    ({ properties }) => redriveMistakes(properties, ['deadLetterTargetArn']),
    subscriptionMistakes,
    subscriptionRegionMistakes,
  ],
  'AWS::Events::Rule': [ruleMistakes, rulePlaceMistakes],
  'AWS::Scheduler::Schedule': [scheduleMistakes],
  'AWS::S3::Bucket': [notificationMistakes, bucketPlaceMistakes],
  // The bucket of CDK's custom resource may be an imported one, in any Region.
  'Custom::S3BucketNotifications': [notificationMistakes],
};

/** The names, types and words in a resource that AWS would refuse to deploy, and that its reader would pass over. */
export function mistakesIn(entry: Entry): SettingProblem[] {
  const { type, properties, body } = entry;
  const ofChecks = (own(CHECKS, type) ?? []).flatMap((check) => check(entry));
  const schema = own(SCHEMAS, type);
  if (!schema) return ofChecks;
  return [
    ...misspellings(properties, Object.keys(schema)),
    ...Object.entries(schema).flatMap(([name, expected]) => misfits(name, properties.at(name), expected)),
    ...ofChecks,
    ...misfits('DeletionPolicy', new Property(body.DeletionPolicy, ''), ['Delete', 'Retain', 'RetainExceptOnCreate']),
    ...misfits('UpdateReplacePolicy', new Property(body.UpdateReplacePolicy, ''), ['Delete', 'Retain']),
  ];
}

/** A property of a queue that we do not know. It is either a mistake, or newer than this release. */
export function strayProperty({ type, properties }: Entry): string | undefined {
  if (type !== 'AWS::SQS::Queue') return undefined;
  const names = Object.keys(SCHEMAS[type]);
  return Object.keys(fieldsOf(properties.value)).find((written) => meantBy(written, names) === undefined);
}

/** The name that was meant, if the written one differs from it at most in case. */
function meantBy(written: string, names: readonly string[]): string | undefined {
  return names.includes(written) ? written : names.find((name) => name.toLowerCase() === written.toLowerCase());
}

function misspellings(properties: Property, names: readonly string[]): SettingProblem[] {
  return Object.keys(fieldsOf(properties.value)).flatMap((written) => {
    const meant = meantBy(written, names);
    if (meant === undefined || meant === written) return [];
    return [mistake(written, `There is no property ${written}.`, manualStep({ step: 'respell', property: meant }))];
  });
}

function misfits(name: string, property: Property, expected: ExpectedValue): SettingProblem[] {
  if (expected === 'any' || !property.isSet || property.unknown || hasPlaceholder(property.text())) return [];
  if (typeof expected !== 'string') {
    return property.itemTexts().flatMap((word) => notOneOf({ written: name }, withoutUrlSecrets(word), expected));
  }
  const value = expected === 'number' ? property.number(undefined) : property.boolean(undefined);
  if (knownOr(value, undefined) !== undefined) return [];
  const fix = manualStep({ step: 'give-type', setting: { written: name }, type: expected });
  return [mistake(name, `${name} cannot be "${excerptOf(property.text())}".`, fix)];
}

function belowLeast(properties: Property, leastByName: Readonly<Record<string, number>>): SettingProblem[] {
  return Object.entries(leastByName).flatMap(([written, least]) => {
    const value = knownOr(properties.at(written).number(least), least);
    const fix = manualStep({ step: 'raise-to', written, least });
    return value < least ? [mistake(written, `${written} cannot be ${value}.`, fix)] : [];
  });
}

function redriveMistakes(properties: Property, fields: readonly string[]): SettingProblem[] {
  const { value } = properties.at('RedrivePolicy').json();
  const written = isFields(value) ? Object.keys(value) : [];
  const fix = manualStep({ step: 'give-only-fields', fields });
  if (isScalar(value) && value !== '') return [mistake('RedrivePolicy', 'RedrivePolicy is not a JSON object.', fix)];
  if (written.length === 0) return [];
  const missing = fields.filter((field) => !written.includes(field));
  if (missing.length > 0) return [mistake('RedrivePolicy', `RedrivePolicy has no ${missing.join(' and no ')}.`, fix)];
  const stray = written.find((field) => !fields.includes(field));
  return stray === undefined ? [] : [mistake('RedrivePolicy', `RedrivePolicy cannot have ${stray} here.`, fix)];
}

function encryptionMistakes(properties: Property): SettingProblem[] {
  const hasKey = knownOr(properties.at('KmsMasterKeyId').optionalText(), undefined) !== undefined;
  if (!hasKey || properties.at('SqsManagedSseEnabled').boolean(false) !== true) return [];
  const reason = 'SqsManagedSseEnabled and KmsMasterKeyId are both set, but a queue has one kind of encryption.';
  return [mistake('SqsManagedSseEnabled', reason, manualStep('remove-one-of-two'))];
}
