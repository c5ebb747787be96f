/** What every view of the page reads: the report's data, and the address. */
import { AddressState } from '../../../../pages/browser/address-state';
import { embeddedData } from '../../../../pages/browser/dom';
import { Surroundings } from '../../../../pages/graph/subgraphs';
import { PageData } from '../data';

export const report = embeddedData<PageData>();
export const surroundings = new Surroundings(report.graph);
export const queuesById = new Map(report.queues.map((queue) => [queue.id, queue]));

/** `q` is the search, and `all` names the lists that are shown in full. */
export const address = new AddressState<'queue' | 'drill' | 'q' | 'all'>();

export function overviewLink(): string {
  return address.link({ queue: undefined, drill: undefined });
}
