import type { ConsumerMode, QueueStatus } from '../../../control/answers';
import { element } from '../../../pages/browser/dom';
import { GraphNode } from '../../../pages/graph/graph';
import { post } from '../api';
import { setText } from '../controls/in-place';
import { Choice } from '../controls/inputs';
import { Outcome } from '../controls/outcome';
import { LiveView } from '../live';

const MODES: readonly (readonly [ConsumerMode, string])[] = [
  ['normal', 'Normal'],
  ['stand-in', 'Stand-in'],
  ['failing', 'Failing'],
  ['stopped', 'Stopped'],
];

/** Chooses what consumes a queue. */
export function consumerSwitch(queue: GraphNode): LiveView {
  const outcome = new Outcome();
  const meaning = element('p', 'muted meaning');
  const choice = new Choice(`Consumer of ${queue.label}`, MODES, (mode) => {
    void outcome.run(async () => void (await post('consumer', { queue: queue.arn, mode })));
  });
  return {
    root: element('div', 'stack', choice.root, meaning, outcome.root),
    update(now) {
      const status = now.queue(queue);
      if (!status) return;
      choice.show(status.consumer);
      setText(meaning, describeMode(status));
    },
  };
}

function describeMode({ consumer, runsConsumer }: QueueStatus): string {
  switch (consumer) {
    case 'normal':
      return runsConsumer
        ? 'The consumer runs as it would on AWS.'
        : 'No code runs here, so messages wait for a process of yours to poll.';
    case 'stand-in':
      return 'A stand-in processes and deletes every message. Your code gets none.';
    case 'failing':
      return 'Every message fails and is retried. Your code gets none.';
    case 'stopped':
      return 'Messages wait. Your code gets none, even if it polls.';
  }
}
