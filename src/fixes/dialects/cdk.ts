import { CLOUDFORMATION } from './cloudformation';
import { lowerFirst } from '../../common/text';
import { Setting } from '../setting';

/** The props of CDK's L2 constructs. A setting that is not here has no prop, and takes an escape hatch. */
export const L2_PROPS: Readonly<Partial<Record<Setting, string>>> = {
  'queue.name': 'queueName',
  'queue.visibilityTimeout': 'visibilityTimeout',
  'queue.retention': 'retentionPeriod',
  'queue.delay': 'deliveryDelay',
  'queue.receiveWaitTime': 'receiveMessageWaitTime',
  'queue.maximumMessageSize': 'maxMessageSizeBytes',
  'queue.dataKeyReuse': 'dataKeyReuse',
  'queue.contentBasedDeduplication': 'contentBasedDeduplication',
  'queue.deduplicationScope': 'deduplicationScope',
  'queue.fifoThroughputLimit': 'fifoThroughputLimit',
  'queue.redrive': 'deadLetterQueue',
  'queue.deadLetterQueue': 'deadLetterQueue.queue',
  'queue.maxReceiveCount': 'maxReceiveCount',
  'queue.redriveAllow': 'redriveAllowPolicy',
  'queue.redrivePermission': 'redriveAllowPolicy.redrivePermission',
  'queue.redriveSources': 'redriveAllowPolicy.sourceQueues',
  'queue.key': 'encryptionMasterKey',
  'queue.serviceManagedEncryption': 'encryption',
  'queue.retainedOnDelete': 'removalPolicy',
  'queue.retainedOnReplace': 'removalPolicy',

  'topic.name': 'topicName',
  'topic.fifo': 'fifo',
  'topic.contentBasedDeduplication': 'contentBasedDeduplication',
  'topic.key': 'masterKey',

  'subscription.rawDelivery': 'rawMessageDelivery',
  'subscription.filterPolicy': 'filterPolicy',
  'subscription.deadLetterQueue': 'deadLetterQueue',

  'producer.enabled': 'enabled',
  'producer.pattern': 'eventPattern',
  'producer.messageGroupId': 'messageGroupId',
  'producer.deadLetterQueue': 'deadLetterQueue',

  'poller.batchSize': 'batchSize',
  'poller.batchingWindow': 'maxBatchingWindow',
  'poller.filters': 'filters',

  'mapping.enabled': 'enabled',
  'mapping.reportsBatchItemFailures': 'reportBatchItemFailures',
  'mapping.maximumConcurrency': 'maxConcurrency',
  'mapping.provisionedPollers': 'provisionedPollerConfig',
  'mapping.minimumPollers': 'provisionedPollerConfig.minimumPollers',
  'mapping.maximumPollers': 'provisionedPollerConfig.maximumPollers',

  'function.timeout': 'timeout',
  'function.reservedConcurrency': 'reservedConcurrentExecutions',
  'function.allowsRecursion': 'recursiveLoop',

  'key.enabled': 'enabled',
  'key.spec': 'keySpec',
  'key.policy': 'policy',
  'key.retainedOnDelete': 'removalPolicy',

  'alarm.namespace': 'metric.namespace',
  'alarm.metricName': 'metric.metricName',
  'alarm.dimensions': 'metric.dimensionsMap',
  'alarm.unit': 'metric.unit',
  'alarm.statistic': 'metric.statistic',
  'alarm.period': 'metric.period',
  'alarm.metrics': 'metric',
  'alarm.comparison': 'comparisonOperator',
  'alarm.threshold': 'threshold',
  'alarm.evaluationPeriods': 'evaluationPeriods',
  'alarm.datapointsToAlarm': 'datapointsToAlarm',
  'alarm.treatMissingData': 'treatMissingData',
  'alarm.actionsEnabled': 'actionsEnabled',
  'alarm.rule': 'alarmRule',
};

export const CDK = CLOUDFORMATION.with(L2_PROPS);

/** An L1 construct, such as `CfnQueue`, takes CloudFormation's properties in camel case. */
export const CDK_L1 = CLOUDFORMATION.withPaths((path) => path.split('.').map(lowerFirst).join('.'));
