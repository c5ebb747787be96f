import { manualStep } from '../../fixes';
import { known } from '../../topology/fault';
import { defineRule } from '../rule';

export const noPartialBatchResponse = defineRule({
  id: 'no-partial-batch-response',
  severity: 'warning',
  impact: 'lost',
  drill: 'poison',
  summary: 'An event source mapping ignores partial batch responses',
  explanation:
    'Without ReportBatchItemFailures, a handler that throws repeats its whole batch. If it returns ' +
    'batchItemFailures instead, those messages are deleted.',
  restsOn: ['mapping.reportsBatchItemFailures'],
  on: ['mapping'],
  *judge(mapping, topology) {
    if (known(mapping.reportsBatchItemFailures) || known(mapping.batchSize) <= 1) return;
    yield {
      part: mapping,
      setting: 'mapping.reportsBatchItemFailures',
      related: [topology.find('queue', mapping.queueArn)],
      reason: (dialect) =>
        `The mapping on ${topology.labelOf(mapping.queueArn)} ` +
        `lacks ${dialect.switchOf('mapping.reportsBatchItemFailures')}, ` +
        `so one failing message makes its whole batch of up to ${mapping.batchSize} run again.`,
      fix: manualStep('report-batch-failures'),
    };
  },
});
