/** Changes to settings, as the props or the escape hatch of a construct. */
import { durationCode, literal, memberCode, nameConstruct, quoted, resourceCode, takesL2Props } from './code';
import { safeQueuePlaceOf } from './safe-queue-props';
import { groupBy } from '../../../common/group-by';
import { lowerFirst } from '../../../common/text';
import { CdkAuthorship } from '../../authorship';
import { CDK_L1, L2_PROPS } from '../../dialects/cdk';
import { CLOUDFORMATION } from '../../dialects/cloudformation';
import { Assignment, RemovalCause, RemoveFix, SetFix } from '../../fix';
import { constructOf, PartName } from '../../part-name';
import { Setting, SettingValue } from '../../setting';
import { leewayOf } from '../goals';

/** One prop to set, or one call to make. */
export interface CdkEdit {
  readonly construct: CdkAuthorship;
  readonly verb: 'set' | 'call';
  readonly code: string;
  /** The prop whose value holds the one to set. */
  readonly inside?: string;
}

export const DURATIONS: ReadonlySet<unknown> = new Set<Setting>([
  'queue.visibilityTimeout',
  'queue.retention',
  'queue.delay',
  'queue.receiveWaitTime',
  'queue.dataKeyReuse',
  'poller.batchingWindow',
  'function.timeout',
  'alarm.period',
]);

const ENUMS: Readonly<Partial<Record<Setting, string>>> = {
  'queue.deduplicationScope': 'sqs.DeduplicationScope',
  'queue.fifoThroughputLimit': 'sqs.FifoThroughputLimit',
  'alarm.treatMissingData': 'cloudwatch.TreatMissingData',
  'alarm.comparison': 'cloudwatch.ComparisonOperator',
};

const RETAINED = 'RemovalPolicy.RETAIN';

/** What an L2 takes to turn on a setting for which it has no boolean. */
const WHEN_TRUE: Readonly<Partial<Record<Setting, string>>> = {
  'queue.serviceManagedEncryption': 'sqs.QueueEncryption.SQS_MANAGED',
  'queue.retainedOnDelete': RETAINED,
  'queue.retainedOnReplace': RETAINED,
  'key.retainedOnDelete': RETAINED,
  'function.allowsRecursion': 'lambda.RecursiveLoop.ALLOW',
};

/** CDK's queue-processing services take these props of the queue that they create. */
const PASSED_ON_BY_ECS: ReadonlySet<Setting> = new Set(['queue.visibilityTimeout', 'queue.maxReceiveCount'] as const);

const AFTER_REMOVAL: Readonly<Partial<Record<RemovalCause, string>>> = {
  'standard-queue': ', or set `fifo: true`',
  'standard-topic': ', or make the topic FIFO',
  'not-a-stream': ". The queue's dead-letter queue governs retries and failures",
};

/** Undefined unless a CDK app wrote every part that the fix changes. */
export function describeCdkSet({ assignments, alternative, goal }: SetFix, subject: PartName): string | undefined {
  const editFor = ({ part = subject, setting, value }: Assignment): CdkEdit[] => {
    const construct = constructOf(part);
    return construct ? [settingEdit(construct, setting, value)] : [];
  };
  const edits = assignments.flatMap(editFor);
  if (edits.length < assignments.length) return undefined;
  const otherwise = alternative ? editFor(alternative) : [];
  const advice = describeEdits(edits, leewayOf(goal));
  return otherwise.length > 0 ? `${advice} Or ${lowerFirst(describeEdits(otherwise))}` : advice;
}

export function describeCdkRemoval({ setting, because }: RemoveFix, construct: CdkAuthorship): string {
  const ending = (because && AFTER_REMOVAL[because]) ?? '';
  const prop = typeof setting === 'string' ? propPathOf(construct, setting) : undefined;
  if (prop) return `On ${nameConstruct(construct)}, remove ${prop}${ending}.`;
  const code = `${resourceCode(construct)}.addPropertyDeletionOverride(${quoted(CLOUDFORMATION.pathOf(setting))})`;
  return describeEdits([{ construct, verb: 'call', code }], ending);
}

/** A sentence for each construct. `ending` goes before the last full stop. */
export function describeEdits(edits: readonly CdkEdit[], ending = ''): string {
  const sentences = [...groupBy(edits, ({ construct }) => nameConstruct(construct))].map(([name, ofConstruct]) => {
    const clauses = [...groupBy(ofConstruct, ({ verb }) => verb)].map(([verb, ofVerb]) => {
      const codes = ofVerb.map(({ code, inside }) => `\`${code}\`${inside ? ` in its ${inside}` : ''}`);
      return `${verb} ${listed([...new Set(codes)])}`;
    });
    return `On ${name}, ${clauses.join(', and ')}`;
  });
  const note = edits.some(isOverrideOfLibrary) ? ' If that construct has a prop for this, use the prop instead.' : '';
  return `${sentences.join('. ')}${ending}.${note}`;
}

function listed(items: readonly string[]): string {
  return items.length > 1 ? `${items.slice(0, -1).join(', ')} and ${items.at(-1)}` : items[0];
}

function isOverrideOfLibrary({ construct, verb, code }: CdkEdit): boolean {
  return construct.library !== undefined && verb === 'call' && code.startsWith(resourceCode(construct));
}

export function settingEdit(construct: CdkAuthorship, setting: Setting, value: SettingValue): CdkEdit {
  if (construct.library?.includes('QueueProcessing') && construct.steps[0] === 'EcsProcessingQueue') {
    const service = { ...construct, className: construct.library, steps: [], library: undefined };
    if (PASSED_ON_BY_ECS.has(setting)) return l2Edit(service, setting, value, L2_PROPS[setting]!);
  }
  const place = safeQueuePlaceOf(construct);
  // A dead-letter queue that was created for a queue follows that queue's removal policy.
  const isGivenAtPlace = place?.below === '' || (place?.below === 'DeadLetterQueue' && isRemovalPolicy(setting));
  const prop = isGivenAtPlace && propPathOf({ ...construct, className: 'SafeQueue', library: undefined }, setting);
  if (prop) return l2Edit(place.owner, setting, value, place.pathOf(prop));

  const path = propPathOf(construct, setting);
  if (path && construct.level === 'L2') return l2Edit(construct, setting, value, path);
  if (isRemovalPolicy(setting)) {
    return { construct, verb: 'call', code: `${resourceCode(construct)}.applyRemovalPolicy(${RETAINED})` };
  }
  const written = cloudFormationValue(setting, value);
  if (!path) return overrideEdit(construct, propertyPathOf(construct, setting), written);
  // The rest of a redrive policy must stay. Any other parent may be missing, and so is written whole.
  if (setting === 'queue.maxReceiveCount') return propEdit(construct, path, written);
  const [name, ...inner] = path.split('.');
  const nested = inner.reduceRight((code, key) => `{ ${key}: ${code} }`, written);
  return { construct, verb: 'set', code: `${name}: ${nested}` };
}

function isRemovalPolicy(setting: Setting): boolean {
  return WHEN_TRUE[setting] === RETAINED;
}

export function overrideEdit(construct: CdkAuthorship, property: string, valueCode: string): CdkEdit {
  const code = `${resourceCode(construct)}.addPropertyOverride(${quoted(property)}, ${valueCode})`;
  return { construct, verb: 'call', code };
}

export function propEdit(construct: CdkAuthorship, path: string, valueCode: string): CdkEdit {
  const names = path.split('.');
  return { construct, verb: 'set', code: `${names.pop()}: ${valueCode}`, inside: names.join('.') };
}

function l2Edit(construct: CdkAuthorship, setting: Setting, value: SettingValue, path: string): CdkEdit {
  return propEdit(construct, path, l2Value(setting, value));
}

export function l2Value(setting: Setting, value: SettingValue): string {
  if (DURATIONS.has(setting)) return durationCode(Number(value));
  const enumeration = ENUMS[setting];
  if (enumeration) return memberCode(enumeration, String(value));
  return (value === true && WHEN_TRUE[setting]) || literal(value);
}

function cloudFormationValue(setting: Setting, value: SettingValue): string {
  const word = CLOUDFORMATION.spellValue(setting, value);
  if (setting === 'mapping.reportsBatchItemFailures') return `[${quoted(word)}]`;
  return word === String(value) ? literal(value) : quoted(word);
}

/** Undefined where the app can give the construct no prop for the setting. */
function propPathOf(construct: CdkAuthorship, setting: Setting): string | undefined {
  if (construct.library) return undefined;
  if (isOfPipe(construct, setting)) {
    return construct.level === 'L1' ? `sourceParameters.sqsQueueParameters.${CDK_L1.pathOf(setting)}` : undefined;
  }
  if (!takesL2Props(construct)) return CDK_L1.pathOf(setting);
  const isInRedrive = setting === 'queue.maxReceiveCount' && !construct.ownsDeadLetterQueue;
  if (isInRedrive) return 'deadLetterQueue.maxReceiveCount';
  // An adopted queue is a plain `sqs.Queue`, so the adoption has the prop.
  const isAdopted = setting === 'queue.maxReceiveCount' && construct.className === 'sqs.Queue';
  return isAdopted ? undefined : L2_PROPS[setting];
}

function propertyPathOf(construct: CdkAuthorship, setting: Setting): string {
  const parent = isOfPipe(construct, setting) ? 'SourceParameters.SqsQueueParameters.' : '';
  return parent + CLOUDFORMATION.pathOf(setting);
}

function isOfPipe({ type }: CdkAuthorship, setting: Setting): boolean {
  return type === 'AWS::Pipes::Pipe' && (setting === 'poller.batchSize' || setting === 'poller.batchingWindow');
}
