import { isDeepStrictEqual } from 'node:util';
import { manualStep } from '../../fixes';
import { coexist } from '../../topology';
import { known } from '../../topology/fault';
import { pollersOf } from '../../topology/queue-use';
import { defineRule } from '../rule';

export const filterDeletesMessages = defineRule({
  id: 'filter-deletes-messages',
  severity: 'error',
  impact: 'broken',
  drill: 'delivery',
  summary: 'A filter deletes messages that another consumer of the queue wants',
  explanation:
    'Lambda and Pipes delete every message that does not match their filter. If all consumers share one filter, ' +
    'this is only information.',
  yieldsTo: ['filter-never-matches', 'invalid-filter', 'filters-over-default-quota'],
  on: ['queue'],
  *judge(queue, topology) {
    const pollers = pollersOf(queue, topology);
    const filtered = pollers.find(({ filters }) => known(filters).length > 0);
    if (!filtered) return;
    const rival = pollers.find(({ filters }) => !isDeepStrictEqual(known(filters), filtered.filters));
    if (rival && known(coexist(filtered, rival))) {
      yield {
        part: queue,
        related: pollers,
        reason:
          `${filtered.label} and ${rival.label} consume ${queue.label} with different filters. ` +
          'Whichever receives a message deletes it if it misses its filter, ' +
          'so messages meant for the other are lost.',
        fix: manualStep('give-each-consumer-a-queue'),
      };
    } else {
      yield {
        part: filtered,
        setting: 'poller.filters',
        related: [queue],
        severity: 'info',
        impact: 'margin',
        reason: `Messages on ${queue.label} that miss the filter are deleted without being processed or dead-lettered.`,
        fix: manualStep('filter-elsewhere'),
      };
    }
  },
});
