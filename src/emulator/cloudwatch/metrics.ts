import { CustomMetrics } from './custom-metrics';
import { MetricSource, MINUTE_MS } from './metric-source';
import { QUEUE_GAUGES, QueueSource, SIZE_METRIC } from './queue-source';
import { MetricQuery } from '../../topology';
import { EmulatorEvent } from '../events';
import { DeliveryPath } from '../routes/path';
import { Simulation } from '../simulation';
import { FILTER_MISSES } from '../sns/filter-miss';
import { OwningQueue } from '../sqs/message';
import { EmulatedQueue } from '../sqs/queue';

/** The metrics that are published, with the dimension that names their resource. */
const NAMESPACES: Readonly<Record<string, { readonly dimension: string; readonly metrics: readonly string[] }>> = {
  'AWS/SQS': {
    dimension: 'QueueName',
    metrics: [
      ...QUEUE_GAUGES,
      SIZE_METRIC,
      'NumberOfMessagesSent',
      'NumberOfMessagesReceived',
      'NumberOfMessagesDeleted',
      'NumberOfEmptyReceives',
      'NumberOfDeduplicatedSentMessages',
    ],
  },
  'AWS/SNS': {
    dimension: 'TopicName',
    metrics: [
      'NumberOfMessagesPublished',
      'NumberOfNotificationsDelivered',
      'NumberOfNotificationsFailed',
      'NumberOfNotificationsFilteredOut',
      'NumberOfNotificationsRedrivenToDlq',
      'NumberOfNotificationsFailedToRedriveToDlq',
      ...FILTER_MISSES.map((cause) => `NumberOfNotificationsFilteredOut-${cause}`),
    ],
  },
  'AWS/Lambda': { dimension: 'FunctionName', metrics: ['Invocations', 'Errors', 'Throttles'] },
  'AWS/Events': {
    dimension: 'RuleName',
    metrics: ['Invocations', 'FailedInvocations', 'InvocationsSentToDlq', 'InvocationsFailedToBeSentToDlq'],
  },
};

type RouteOutcome = 'delivered' | 'filtered-out' | 'diverted' | 'dropped';
type RouteMetrics = Readonly<Record<RouteOutcome | 'dropped-by-dlq', readonly string[]>>;

const SNS_METRICS: RouteMetrics = {
  delivered: ['NumberOfNotificationsDelivered'],
  'filtered-out': ['NumberOfNotificationsFilteredOut'],
  diverted: ['NumberOfNotificationsFailed', 'NumberOfNotificationsRedrivenToDlq'],
  dropped: ['NumberOfNotificationsFailed'],
  'dropped-by-dlq': ['NumberOfNotificationsFailed', 'NumberOfNotificationsFailedToRedriveToDlq'],
};

const RULE_METRICS: RouteMetrics = {
  delivered: ['Invocations'],
  'filtered-out': [],
  diverted: ['Invocations', 'FailedInvocations', 'InvocationsSentToDlq'],
  dropped: ['Invocations', 'FailedInvocations'],
  'dropped-by-dlq': ['Invocations', 'FailedInvocations', 'InvocationsFailedToBeSentToDlq'],
};

/** Folds events into CloudWatch metrics, for the resources that someone has asked about. */
export class Metrics {
  public readonly custom: CustomMetrics;
  private readonly queues = new Map<OwningQueue, QueueSource>();
  /** The sources of topics, functions and rules, by namespace and name. */
  private readonly others = new Map<string, MetricSource>();
  private listening = false;

  constructor(private readonly simulation: Simulation) {
    this.custom = new CustomMetrics(simulation);
  }

  /** Starts recording the queue's metrics, if nothing has yet. */
  public ofQueue(queue: EmulatedQueue): QueueSource {
    this.listen();
    if (!this.queues.has(queue)) this.queues.set(queue, new QueueSource(queue));
    return this.queues.get(queue)!;
  }

  /**
   * Where a metric is recorded, or undefined when it is not modelled. As on AWS, dimensions that name nothing give a
   * source that never has data. `queue` is the one that the query's `QueueName` means.
   */
  public sourceOf(
    { namespace, metricName, dimensions }: MetricQuery,
    queue: EmulatedQueue | undefined,
  ): MetricSource | undefined {
    if (!Object.hasOwn(NAMESPACES, namespace) || !NAMESPACES[namespace].metrics.includes(metricName)) return undefined;
    if (namespace === 'AWS/SQS') {
      return queue && Object.keys(dimensions).length === 1
        ? this.ofQueue(queue).including(metricName)
        : new MetricSource(this.simulation.clock);
    }
    const name = dimensions[NAMESPACES[namespace].dimension];
    if (name === undefined) return undefined;
    this.listen();
    const key = `${namespace} ${name}`;
    if (!this.others.has(key)) this.others.set(key, new MetricSource(this.simulation.clock));
    return this.others.get(key);
  }

  /** For a caller that knows each minute up to this time to be like the one that has just ended, and skips them. */
  public repeatLastMinute(until: number): void {
    for (const source of [...this.queues.values(), ...this.others.values()]) source.repeatLastMinute(until / MINUTE_MS);
  }

  /** Starts with the metrics of an emulator that this one replaces, so that its alarms see no gap. */
  public takeOver(previous: Metrics): void {
    const byArn = new Map([...previous.queues].map(([queue, source]) => [queue.arn, source]));
    for (const [queue, source] of this.queues) {
      if (byArn.has(queue.arn)) source.takeOver(byArn.get(queue.arn)!);
    }
    for (const [key, source] of this.others) {
      if (previous.others.has(key)) source.takeOver(previous.others.get(key)!);
    }
  }

  private listen(): void {
    if (!this.listening) this.simulation.listen((event) => this.record(event));
    this.listening = true;
  }

  private record(event: EmulatorEvent): void {
    switch (event.type) {
      case 'sent':
        return this.queues.get(event.message.queue)?.countSent(event.message);
      case 'received':
        return this.queues.get(event.message.queue)?.count('NumberOfMessagesReceived');
      case 'deleted':
      case 'delete-lost':
        return this.queues.get(event.message.queue)?.count('NumberOfMessagesDeleted');
      // A standard queue answers a repeated delete with success, and counts it.
      case 'late-delete':
        return this.queues.get(event.queue)?.count('NumberOfMessagesDeleted', event.queue.fifo ? 0 : 1);
      case 'empty-receive':
        return this.queues.get(event.queue)?.count('NumberOfEmptyReceives');
      case 'deduplicated':
        return this.queues.get(event.queue)?.count('NumberOfDeduplicatedSentMessages');
      // A dead letter changes the depth of both queues, but does not count as sent.
      case 'dead-lettered':
        this.queues.get(event.copy.queue)?.touch();
        return void this.queues.get(event.message.queue)?.touch();
      case 'visible':
      case 'expired':
      case 'purged':
        return void this.queues.get(event.message.queue)?.touch();
      case 'published':
        return this.sourceFor('AWS/SNS', event.topicArn)?.count('NumberOfMessagesPublished');
      case 'filtered-out':
        this.sourceFor('AWS/SNS', event.path.producerArn)?.count(`NumberOfNotificationsFilteredOut-${event.cause}`);
        return this.countRoute(event.type, event.path);
      case 'delivered':
      case 'diverted':
      case 'dropped':
        return this.countRoute(event.type, event.path);
      case 'throttled':
        return this.sourceFor('AWS/Lambda', event.functionArn)?.count('Throttles');
      case 'invoked':
        return this.sourceFor('AWS/Lambda', event.invocation.fn.arn)?.count('Invocations');
      case 'completed': {
        const errors = event.outcome.kind === 'returned' ? 0 : 1;
        return this.sourceFor('AWS/Lambda', event.invocation.fn.arn)?.count('Errors', errors);
      }
    }
  }

  private countRoute(outcome: RouteOutcome, { via, producerArn, deadLetterArn }: DeliveryPath): void {
    if (via !== 'subscription' && via !== 'rule') return;
    const source = this.sourceFor(via === 'rule' ? 'AWS/Events' : 'AWS/SNS', producerArn);
    const byOutcome = via === 'rule' ? RULE_METRICS : SNS_METRICS;
    const metrics = byOutcome[outcome === 'dropped' && deadLetterArn ? 'dropped-by-dlq' : outcome];
    for (const metric of metrics) source?.count(metric);
  }

  /** Undefined when no alarm reads the metrics of that resource. */
  private sourceFor(namespace: string, arn: string): MetricSource | undefined {
    if (this.others.size === 0) return undefined;
    const name = arn.slice(Math.max(arn.lastIndexOf(':'), arn.lastIndexOf('/')) + 1);
    return this.others.get(`${namespace} ${name}`);
  }
}
