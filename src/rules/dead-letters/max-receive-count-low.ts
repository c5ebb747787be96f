import { receivesToRideOut } from './advice';
import { FEWEST_RECEIVES } from '../../aws/sqs/retries';
import { setTo } from '../../fixes';
import { known } from '../../topology/fault';
import { defineRule } from '../rule';

export const maxReceiveCountLow = defineRule({
  id: 'max-receive-count-low',
  severity: 'error',
  impact: 'lost',
  drill: 'flaky',
  summary: 'One brief failure can dead-letter a healthy message',
  explanation:
    'Every throttle or crash uses up a receive. A maxReceiveCount of 1 is an error. For Lambda, AWS advises at ' +
    'least 5, and less is a warning.',
  on: ['queue'],
  *judge(queue, topology, objectivesOf) {
    const redrive = known(queue.redrive);
    if (!redrive) return;
    const count = known(redrive.maxReceiveCount);
    const mapping = topology.consumersOf(queue).find(({ kind }) => kind === 'mapping');
    const enough = mapping ? FEWEST_RECEIVES : 3;
    const ifMoreThanOne = mapping ? 'warning' : 'info';
    // A count below 1 is an invalid setting, and is reported as one.
    if (count < 1 || count >= enough) return;
    const failuresPark =
      count === 1 ? 'one throttle or passing error parks' : `${count} throttles or passing errors park`;
    yield {
      part: queue,
      setting: 'queue.maxReceiveCount',
      related: [mapping],
      severity: count === 1 ? 'error' : ifMoreThanOne,
      impact: count === 1 ? 'lost' : 'margin',
      reason: (dialect) =>
        `The ${dialect.nameOf('queue.maxReceiveCount')} of ${queue.label} is ${count}, ` +
        `so ${failuresPark} a healthy message in the dead-letter queue.`,
      fix: setTo('queue.maxReceiveCount', receivesToRideOut(queue, topology, objectivesOf(queue)), 'reach-minimum'),
    };
  },
});
