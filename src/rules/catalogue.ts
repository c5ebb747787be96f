import { ageAlarmCannotFire } from './alarms/age-alarm-cannot-fire';
import { alarmFiresWhenIdle } from './alarms/alarm-fires-when-idle';
import { alarmMatchesNoMetric } from './alarms/alarm-matches-no-metric';
import { alarmNotifiesNobody } from './alarms/alarm-notifies-nobody';
import { alarmSumsGauge } from './alarms/alarm-sums-gauge';
import { alarmTopicDenied } from './alarms/alarm-topic-denied';
import { alarmTopicUnsubscribed } from './alarms/alarm-topic-unsubscribed';
import { dlqAlarmCannotFire } from './alarms/dlq-alarm-cannot-fire';
import { noAgeAlarm } from './alarms/no-age-alarm';
import { noDlqAlarm } from './alarms/no-dlq-alarm';
import { noRepeatAlarm } from './alarms/no-repeat-alarm';
import { pagesLate } from './alarms/pages-late';
import { scaleInIgnoresInFlight } from './alarms/scale-in-ignores-in-flight';
import { burstDrainsSlowly } from './consumers/burst-drains-slowly';
import { concurrencyAboveReserved } from './consumers/concurrency-above-reserved';
import { consumerDenied } from './consumers/consumer-denied';
import { consumerDisabled } from './consumers/consumer-disabled';
import { filterDeletesMessages } from './consumers/filter-deletes-messages';
import { filterNeverMatches } from './consumers/filter-never-matches';
import { filtersOverDefaultQuota } from './consumers/filters-over-default-quota';
import { heartbeatDenied } from './consumers/heartbeat-denied';
import { noPartialBatchResponse } from './consumers/no-partial-batch-response';
import { pipeDoesNotWait } from './consumers/pipe-does-not-wait';
import { pipeThrottled } from './consumers/pipe-throttled';
import { programDenied } from './consumers/program-denied';
import { recursiveLoop } from './consumers/recursive-loop';
import { reservedConcurrencyZero } from './consumers/reserved-concurrency-zero';
import { shortPolling } from './consumers/short-polling';
import { backoffBroken } from './dead-letters/backoff-broken';
import { dlqExpiresOverWeekend } from './dead-letters/dlq-expires-over-weekend';
import { dlqRetentionShort } from './dead-letters/dlq-retention-short';
import { functionDlqUnused } from './dead-letters/function-dlq-unused';
import { functionErrorsDiscarded } from './dead-letters/function-errors-discarded';
import { maxReceiveCountLow } from './dead-letters/max-receive-count-low';
import { noDeliveryDlq } from './dead-letters/no-delivery-dlq';
import { noDlq } from './dead-letters/no-dlq';
import { retriesTooBrief } from './dead-letters/retries-too-brief';
import { bucketBeforePolicy } from './delivery/bucket-before-policy';
import { deduplicationScopeWider } from './delivery/deduplication-scope-wider';
import { deliveryDenied } from './delivery/delivery-denied';
import { fifoOrderLost } from './delivery/fifo-order-lost';
import { fifoSendRejected } from './delivery/fifo-send-rejected';
import { fifoTargetWithoutDeduplication } from './delivery/fifo-target-without-deduplication';
import { keyUnusable } from './delivery/key-unusable';
import { multiplePolicies } from './delivery/multiple-policies';
import { nothingMatches } from './delivery/nothing-matches';
import { producerCannotEncrypt } from './delivery/producer-cannot-encrypt';
import { producerDisabled } from './delivery/producer-disabled';
import { queueSmallerThanTopic } from './delivery/queue-smaller-than-topic';
import { subscriptionUnconfirmed } from './delivery/subscription-unconfirmed';
import { dependencyCycle } from './deployment/dependency-cycle';
import { destinationDenied } from './deployment/destination-denied';
import { dlqIncompatible } from './deployment/dlq-incompatible';
import { dlqRefusesSource } from './deployment/dlq-refuses-source';
import { duplicateResource } from './deployment/duplicate-resource';
import { fifoTargetUnsupported } from './deployment/fifo-target-unsupported';
import { fifoTargetWithoutGroup } from './deployment/fifo-target-without-group';
import { invalidFilter } from './deployment/invalid-filter';
import { invalidSetting } from './deployment/invalid-setting';
import { mappingRoleDenied } from './deployment/mapping-role-denied';
import { policyOverQuota } from './deployment/policy-over-quota';
import { redriveCycle } from './deployment/redrive-cycle';
import { visibilityBelowTimeout } from './deployment/visibility-below-timeout';
import { invalidWaiver } from './invalid-waiver';
import { encryptionOff } from './protection/encryption-off';
import { keyNotRetained } from './protection/key-not-retained';
import { publicAccess } from './protection/public-access';
import { queueNotRetained } from './protection/queue-not-retained';
import { serviceWithoutSource } from './protection/service-without-source';
import { tlsNotRequired } from './protection/tls-not-required';
import { Rule } from './rule';
import { batchOutlastsTimeout } from './timing/batch-outlasts-timeout';
import { delayReachesRetention } from './timing/delay-reaches-retention';
import { retentionShort } from './timing/retention-short';
import { retriesOutlastRetention } from './timing/retries-outlast-retention';
import { visibilityBelowProcessingTime } from './timing/visibility-below-processing-time';
import { visibilityLacksMargin } from './timing/visibility-lacks-margin';

const ON_TEMPLATES = {
  Deployment: [
    invalidSetting,
    invalidFilter,
    duplicateResource,
    policyOverQuota,
    visibilityBelowTimeout,
    dlqIncompatible,
    dlqRefusesSource,
    redriveCycle,
    dependencyCycle,
    mappingRoleDenied,
    fifoTargetUnsupported,
    fifoTargetWithoutGroup,
    destinationDenied,
  ],
  Timing: [
    visibilityBelowProcessingTime,
    visibilityLacksMargin,
    batchOutlastsTimeout,
    delayReachesRetention,
    retriesOutlastRetention,
    retentionShort,
  ],
  'Dead letters': [
    noDlq,
    functionDlqUnused,
    functionErrorsDiscarded,
    maxReceiveCountLow,
    retriesTooBrief,
    dlqRetentionShort,
    dlqExpiresOverWeekend,
    backoffBroken,
    noDeliveryDlq,
  ],
  Consumers: [
    consumerDisabled,
    consumerDenied,
    heartbeatDenied,
    programDenied,
    reservedConcurrencyZero,
    concurrencyAboveReserved,
    pipeThrottled,
    burstDrainsSlowly,
    noPartialBatchResponse,
    filterDeletesMessages,
    filterNeverMatches,
    pipeDoesNotWait,
    filtersOverDefaultQuota,
    recursiveLoop,
    shortPolling,
  ],
  Delivery: [
    deliveryDenied,
    bucketBeforePolicy,
    producerDisabled,
    nothingMatches,
    subscriptionUnconfirmed,
    producerCannotEncrypt,
    keyUnusable,
    multiplePolicies,
    fifoTargetWithoutDeduplication,
    fifoSendRejected,
    deduplicationScopeWider,
    fifoOrderLost,
    queueSmallerThanTopic,
  ],
  Protection: [publicAccess, serviceWithoutSource, encryptionOff, tlsNotRequired, queueNotRetained, keyNotRetained],
  Alarms: [
    noAgeAlarm,
    ageAlarmCannotFire,
    noDlqAlarm,
    dlqAlarmCannotFire,
    pagesLate,
    noRepeatAlarm,
    alarmFiresWhenIdle,
    alarmMatchesNoMetric,
    alarmNotifiesNobody,
    alarmTopicDenied,
    alarmTopicUnsubscribed,
    alarmSumsGauge,
    scaleInIgnoresInFlight,
  ],
};

/** The rules under the headings of the reference. */
export const RULE_GROUPS: Readonly<Record<string, readonly Rule[]>> = {
  ...ON_TEMPLATES,
  Waivers: [invalidWaiver(Object.values(ON_TEMPLATES).flat())],
};

export const RULES: readonly Rule[] = Object.values(RULE_GROUPS).flat();
