import type { ConsumerMode, ConsumerStatus } from '../../../control/answers';
import { element, setText } from '../../../pages/browser/dom';
import { GraphNode } from '../../../pages/graph/graph';
import { post } from '../api';
import { Choice } from '../controls/inputs';
import { Outcome } from '../controls/outcome';
import { live, LiveView } from '../live';
import { requireConsent } from '../stand-in';

const MODES: readonly (readonly [ConsumerMode, string])[] = [
  ['normal', 'Normal'],
  ['stand-in', 'Stand-in'],
  ['failing', 'Failing'],
  ['stopped', 'Stopped'],
];

/** Chooses what consumes a queue, or what runs when a function is invoked. */
export function consumerSwitch(node: GraphNode): LiveView {
  const isFunction = node.kind === 'function';
  const outcome = new Outcome();
  const meaning = element('p', 'muted meaning');
  const choice = new Choice(`${isFunction ? 'Code' : 'Consumer'} of ${node.label}`, MODES, (mode) => {
    void outcome.run(async () => {
      if (mode === 'stand-in') await requireConsent(node, (await live.refresh()).queue(node)?.ledger.held ?? 0);
      await post('consumer', { [isFunction ? 'function' : 'queue']: node.arn, mode });
    });
  });
  return {
    root: element('div', 'stack', choice.root, meaning, outcome.root),
    update(now) {
      const status = now.queue(node) ?? now.invoked(node);
      if (!status) return;
      choice.show(status.consumer);
      setText(meaning, isFunction ? describeFunction(status) : describeQueue(status));
    },
  };
}

function describeFunction({ consumer, runsConsumer }: ConsumerStatus): string {
  switch (consumer) {
    case 'normal':
      return runsConsumer ? 'The code runs as it would on AWS.' : 'No code runs here, so events are only recorded.';
    case 'stand-in':
      return 'A stand-in succeeds on every event. Your code gets none.';
    case 'failing':
      return 'Every invocation fails, and Lambda retries it. Your code gets none.';
    case 'stopped':
      return 'Every invocation is throttled, so events wait in Lambda.';
  }
}

function describeQueue({ consumer, runsConsumer }: ConsumerStatus): string {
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
