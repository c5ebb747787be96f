import { Fix, manualStep, removeSetting, setTo } from '../../fixes';
import { SNS, SQS } from '../limits';
import { differIn } from '../location';
import { notOneOf, outOfRange, SettingProblem } from '../setting-problem';
import { replacePlaceholders, describePlaceholders } from '../unknown';

/** Times are in seconds. Leave out what is unset or unknown: nothing that depends on it is then judged. */
export interface QueueToValidate {
  readonly name?: string;
  /** Pass `false` for a standard queue; undefined means that the type is unknown. */
  readonly fifo?: boolean;
  readonly visibilityTimeout?: number;
  readonly retention?: number;
  readonly delay?: number;
  readonly receiveWaitTime?: number;
  readonly maximumMessageSize?: number;
  readonly dataKeyReuse?: number;
  readonly maxReceiveCount?: number;
  readonly contentBasedDeduplication?: boolean;
  /** Pass `queue`, the default, for a FIFO queue that is known to leave it unset. */
  readonly deduplicationScope?: string;
  readonly fifoThroughputLimit?: string;
  readonly redriveAllow?: RedriveAllowSettings;
}

export interface RedriveAllowSettings {
  readonly permission: string;
  readonly sourceArns?: readonly string[];
}

/** One end of a redrive policy. */
export interface RedriveEnd {
  readonly arn?: string;
  readonly fifo?: boolean;
}

const FIFO_ONLY = ['contentBasedDeduplication', 'deduplicationScope', 'fifoThroughputLimit'] as const;

/** Every setting of one queue that SQS rejects. */
export function queueProblems(queue: QueueToValidate): SettingProblem[] {
  return [
    ...nameProblems('queue', queue.name, queue.fifo),
    ...outOfRange('queue.visibilityTimeout', queue.visibilityTimeout, SQS.visibilityTimeout, 'seconds'),
    ...outOfRange('queue.retention', queue.retention, SQS.retention, 'seconds'),
    ...outOfRange('queue.delay', queue.delay, SQS.delay, 'seconds'),
    ...outOfRange('queue.receiveWaitTime', queue.receiveWaitTime, SQS.receiveWaitTime, 'seconds'),
    ...outOfRange('queue.maximumMessageSize', queue.maximumMessageSize, SQS.maximumMessageSize, 'bytes'),
    ...outOfRange('queue.dataKeyReuse', queue.dataKeyReuse, SQS.dataKeyReuse, 'seconds'),
    ...outOfRange('queue.maxReceiveCount', queue.maxReceiveCount, SQS.maxReceiveCount),
    ...(queue.fifo === false ? fifoOnlyProblems(queue) : fifoProblems(queue)),
    ...(queue.redriveAllow ? redriveAllowProblems(queue.redriveAllow) : []),
  ];
}

/** Queues and topics are named by the same rules, but for the length. The name may hold placeholders. */
export function nameProblems(
  of: 'queue' | 'topic',
  name: string | undefined,
  fifo: boolean | undefined,
): SettingProblem[] {
  if (name === undefined) return [];
  const setting = `${of}.name` as const;
  const problem = (fault: string, fix: Fix): SettingProblem[] => [
    { setting, reason: (dialect) => `${dialect.nameOf(setting)} "${describePlaceholders(name)}" ${fault}.`, fix },
  ];
  const maxLength = of === 'queue' ? SQS.nameLength : SNS.nameLength;
  const shortest = replacePlaceholders(name, () => 'x');
  if (!/^[\w-]+(\.fifo)?$/.test(shortest) || shortest.length > maxLength) {
    return problem('is not a valid name', manualStep({ step: 'use-valid-name', maxLength }));
  }
  const endIsKnown = !replacePlaceholders(name, () => '\0').endsWith('\0');
  if (fifo === true && endIsKnown && !name.endsWith('.fifo')) {
    return problem(`does not end in .fifo, as the name of a FIFO ${of} must`, manualStep('add-fifo-suffix'));
  }
  if (fifo === false && name.endsWith('.fifo')) {
    return problem(`ends in .fifo, but the ${of} is not FIFO`, manualStep({ step: 'make-fifo-or-drop-suffix', of }));
  }
  return [];
}

/** Why SQS rejects the target as the dead-letter queue of the source, its allow policy aside. */
export function deadLetterProblems(source: RedriveEnd, target: RedriveEnd): (SettingProblem & { reason: string })[] {
  const setting = 'queue.redrive';
  if (source.fifo !== undefined && target.fifo !== undefined && source.fifo !== target.fifo) {
    const [own, other] = source.fifo ? ['FIFO', 'standard'] : ['standard', 'FIFO'];
    const fix = manualStep({ step: 'use-dead-letter-queue-of-type', fifo: source.fifo });
    return [{ setting, reason: `A ${own} queue cannot have a ${other} dead-letter queue.`, fix }];
  }
  if (differIn('account', source.arn, target.arn) || differIn('region', source.arn, target.arn)) {
    const fix = manualStep('use-local-dead-letter-queue');
    return [{ setting, reason: 'The dead-letter queue is in another account or Region.', fix }];
  }
  return [];
}

/** Whether a dead-letter queue with this allow policy takes the source. */
export function admitsSource(allow: RedriveAllowSettings | undefined, sourceArn: string): boolean {
  if (allow?.permission === 'byQueue') return allow.sourceArns?.includes(sourceArn) ?? false;
  return allow?.permission !== 'denyAll';
}

function fifoOnlyProblems(queue: QueueToValidate): SettingProblem[] {
  return FIFO_ONLY.filter((name) => queue[name] !== undefined).map((name) => {
    const setting = `queue.${name}` as const;
    return {
      setting,
      reason: (dialect) => `${dialect.nameOf(setting)} is set, but only a FIFO queue has it.`,
      fix: removeSetting(setting, 'standard-queue'),
    };
  });
}

function fifoProblems({ deduplicationScope, fifoThroughputLimit }: QueueToValidate): SettingProblem[] {
  if (fifoThroughputLimit === 'perMessageGroupId' && deduplicationScope === 'queue') {
    return [
      {
        setting: 'queue.fifoThroughputLimit',
        reason: (dialect) =>
          `${dialect.nameOf('queue.fifoThroughputLimit')} is perMessageGroupId, ` +
          `but ${dialect.nameOf('queue.deduplicationScope')} is queue.`,
        fix: {
          ...setTo('queue.deduplicationScope', 'messageGroup'),
          alternative: { setting: 'queue.fifoThroughputLimit', value: 'perQueue' },
        },
      },
    ];
  }
  return [
    ...notOneOf('queue.deduplicationScope', deduplicationScope, ['queue', 'messageGroup']),
    ...notOneOf('queue.fifoThroughputLimit', fifoThroughputLimit, ['perQueue', 'perMessageGroupId']),
  ];
}

function redriveAllowProblems({ permission, sourceArns = [] }: RedriveAllowSettings): SettingProblem[] {
  const count = sourceArns.length;
  const fits = permission === 'byQueue' ? count >= 1 && count <= SQS.redriveAllowSources : count === 0;
  if (fits) return notOneOf('queue.redrivePermission', permission, ['allowAll', 'denyAll', 'byQueue']);
  return [
    {
      setting: 'queue.redriveSources',
      reason: (dialect) => `${dialect.nameOf('queue.redriveAllow')} is ${permission} and lists ${count} source queues.`,
      fix: manualStep({ step: 'list-source-queues', most: SQS.redriveAllowSources }),
    },
  ];
}
