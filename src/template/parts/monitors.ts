import { Entry } from './catalog';
import { Names } from './names';
import { Cause } from '../../aws/cause';

const THIRD_PARTY_MONITOR = /^(?!AWS::)(\w+::\w*(Monitor|Alert|Alarm)|.*::\w*(Monitor|Alert|Alarm|MetricEvent)\w*$)/i;
const OF_QUEUES = /sqs|queue/i;

/** Set for a resource that may raise alarms on queues without naming them. One that names a queue is a handover. */
export function monitorCauseOf(entry: Entry, names: Names): Cause | undefined {
  const { type, properties } = entry;
  if (type === 'AWS::ApplicationInsights::Application') {
    const setsUpAlarms = properties.at('AutoConfigurationEnabled').boolean(false) !== false;
    return setsUpAlarms ? { kind: 'monitor', type, reach: 'stack' } : undefined;
  }
  if (!THIRD_PARTY_MONITOR.test(type) || !OF_QUEUES.test(properties.text())) return undefined;
  if (names.queuesNamedIn(properties.value, entry).length > 0) return undefined;
  return { kind: 'monitor', type, reach: 'any-stack' };
}
