/** Corrects an alarm that refers to a queue, but by its URL or ARN where CloudWatch wants its name. */
import { logicalIdIn, queueNameOf } from './expressions';
import { locateWritten, propertiesOf, propertiesPathOf, Site } from './site';
import { PartName } from '../../fixes';
import { fieldsOf, listOf } from '../../template/values';
import { Blocked } from '../obstacle';

/** A name that is spelt out is left, since only its author knows which queue it was meant for. */
export function nameQueueInDimensions(site: Site, name: PartName, queue: PartName | undefined): void {
  const alarm = locateWritten<'alarm'>(site, name);
  const { draft } = alarm;
  const properties = propertiesPathOf(alarm);
  const queries = listOf(propertiesOf(alarm).Metrics);
  const metrics = [properties, ...queries.map((_, at) => [...properties, 'Metrics', `${at}`, 'MetricStat', 'Metric'])];
  const onQueue = metrics.filter((metric) => {
    const dimensions = draft.get([...metric, 'Dimensions']);
    if (!Array.isArray(dimensions) || dimensions.length !== 1) return false;
    const { Name, Value } = fieldsOf(dimensions[0]);
    return Name === 'QueueName' && queue !== undefined && logicalIdIn(Value) === queue.logicalId;
  });
  if (!queue || onQueue.length === 0) throw new Blocked('needs-decision');
  for (const metric of onQueue) draft.replace([...metric, 'Dimensions', '0', 'Value'], queueNameOf(queue.logicalId));
}
