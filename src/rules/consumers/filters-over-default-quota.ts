import { LAMBDA } from '../../aws/limits';
import { manualStep } from '../../fixes';
import { known } from '../../topology/fault';
import { defineRule } from '../rule';

export const filtersOverDefaultQuota = defineRule({
  id: 'filters-over-default-quota',
  severity: 'warning',
  impact: 'broken',
  summary: 'An event source mapping has more than five filters',
  explanation: "The deploy fails unless the account's quota was raised.",
  restsOn: ['poller.filters'],
  on: ['mapping'],
  *judge(mapping, topology) {
    const { length } = known(mapping.filters);
    if (length <= LAMBDA.filters.default) return;
    yield {
      part: mapping,
      setting: 'poller.filters',
      related: [topology.find('queue', mapping.queueArn)],
      reason:
        `The mapping has ${length} filters. ` +
        `The deploy fails unless the account's quota of ${LAMBDA.filters.default} was raised.`,
      fix: manualStep('merge-filters'),
    };
  },
});
