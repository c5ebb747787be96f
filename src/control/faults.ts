/** The call that causes an outage, and ends it. */
import { CONSUMER_MODES, ConsumerMode } from './answers';
import { Endpoint, TEXT } from './endpoint';
import { queueCalled } from './find';
import { oneOf } from '../common/option-rules';

const CHANGES: Readonly<Record<ConsumerMode, string>> = {
  normal: 'its consumer is back to normal',
  'stand-in': 'a stand-in consumes it',
  failing: 'its consumer was made to fail',
  stopped: 'its consumer was stopped',
};

export const consumer: Endpoint<{ readonly queue: string; readonly mode: ConsumerMode }> = {
  method: 'POST',
  fields: { queue: TEXT, mode: oneOf(CONSUMER_MODES) },
  required: ['queue', 'mode'],
  answer({ queue: name, mode }, { emulator, server, consumers, feed }) {
    const queue = queueCalled(name, emulator, server.endpoint);
    if (mode !== consumers.modeOf(queue)) {
      feed.noteChange(queue.label, CHANGES[mode], emulator);
      consumers.set(queue, mode, emulator);
    }
    return { mode };
  },
};
