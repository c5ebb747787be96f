/** Which findings go away when a plain `sqs.Queue` is adopted, or becomes a `SafeQueue`. */
import { groupBy } from '../common/group-by';
import { constructOf } from '../fixes';
import { Finding } from '../rules';
import { AnyPart, Part } from '../topology';

/** A queue keeps what it sets for itself, so each of these is cured only while the property is left out. */
const CURED_UNLESS_SET: Readonly<Record<string, string>> = {
  'no-dlq': 'RedrivePolicy',
  'function-dlq-unused': 'RedrivePolicy',
  'visibility-below-timeout': 'VisibilityTimeout',
  'visibility-lacks-margin': 'VisibilityTimeout',
  'short-polling': 'ReceiveMessageWaitTimeSeconds',
};
const ALWAYS_CURED = ['no-age-alarm', 'queue-not-retained'];
/** These lie in the queue's dead-letter queue or subscription. */
const CURED_NEARBY = ['no-dlq-alarm', 'no-delivery-dlq'];
/** Only a work queue gets these. A `SafeQueue` is no dead-letter queue. */
const OF_WORK_QUEUES = ['no-age-alarm', ...Object.keys(CURED_UNLESS_SET)];
/** The constructs refuse to synthesize a queue whose own props have one of these faults. */
const REFUSED = [
  'invalid-setting',
  'visibility-below-timeout',
  'dlq-incompatible',
  'dlq-retention-short',
  'retention-short',
  'retries-outlast-retention',
  'delay-reaches-retention',
];

export interface AdoptionCure {
  readonly queue: Part;
  /** Two or more. */
  readonly findings: readonly Finding[];
}

/** The queues for which that one change cures several findings. */
export function adoptionCures(findings: readonly Finding[]): AdoptionCure[] {
  const mentions = findings.flatMap((finding) =>
    [finding.part, ...finding.related].filter(isPlainQueue).map((queue) => ({ queue, finding })),
  );
  return [...groupBy(mentions, ({ queue }) => queue.id).values()].flatMap((group) => {
    const [{ queue }] = group;
    const around = group.map(({ finding }) => finding);
    const cured = around.filter((finding) => isCured(finding, queue));
    const isWorkQueue = cured.some(({ rule }) => OF_WORK_QUEUES.includes(rule));
    const isRefused = around.some((finding) => REFUSED.includes(finding.rule) && !cured.includes(finding));
    return cured.length > 1 && isWorkQueue && !isRefused ? [{ queue, findings: cured }] : [];
  });
}

function isCured({ rule, part }: Finding, queue: Part): boolean {
  const construct = constructOf(part);
  if (part.id === queue.id) {
    const property = CURED_UNLESS_SET[rule];
    return ALWAYS_CURED.includes(rule) || (property !== undefined && !construct!.properties.includes(property));
  }
  const isPlainNeighbour = isPlainQueue(part) && part.source.stack === queue.source.stack;
  if (rule === 'dlq-retention-short') {
    const setsRetention = (each: Part): boolean => constructOf(each)!.properties.includes('MessageRetentionPeriod');
    return isPlainNeighbour && ![part, queue].some(setsRetention);
  }
  if (!CURED_NEARBY.includes(rule)) return false;
  const isBareSubscription =
    construct?.className === 'SqsSubscription' && !construct.properties.includes('RedrivePolicy');
  return isBareSubscription || isPlainNeighbour;
}

function isPlainQueue(part: Part): boolean {
  const construct = (part as AnyPart).kind === 'queue' ? constructOf(part) : undefined;
  return construct?.className === 'sqs.Queue' && !construct.library && !construct.isProtected;
}
