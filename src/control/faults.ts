/** The call that causes an outage, and ends it. */
import { CONSUMER_MODES, ConsumerMode } from './answers';
import { Endpoint, TEXT } from './endpoint';
import { ControlError } from './errors';
import { functionCalled, queueCalled } from './find';
import { oneOf } from '../common/option-rules';

const ON_QUEUE: Readonly<Record<ConsumerMode, string>> = {
  normal: 'its consumer is back to normal',
  'stand-in': 'a stand-in consumes it',
  failing: 'its consumer was made to fail',
  stopped: 'its consumer was stopped',
};

const ON_FUNCTION: Readonly<Record<ConsumerMode, string>> = {
  normal: 'it is back to normal',
  'stand-in': 'a stand-in runs in place of its code',
  failing: 'it was made to fail',
  stopped: 'it was stopped',
};

interface ConsumerInput {
  readonly queue?: string;
  readonly function?: string;
  readonly mode: ConsumerMode;
}

export const consumer: Endpoint<ConsumerInput> = {
  method: 'POST',
  fields: { queue: TEXT, function: TEXT, mode: oneOf(CONSUMER_MODES) },
  required: ['mode'],
  answer({ queue, function: fn, mode }, app) {
    const { emulator, server } = app;
    if ((queue === undefined) === (fn === undefined)) {
      throw new ControlError(400, 'consumer needs either the field queue or the field function.');
    }
    if (fn === undefined) app.switchConsumer(queueCalled(queue!, emulator, server.endpoint), mode, ON_QUEUE[mode]);
    else app.switchConsumer(functionCalled(fn, emulator), mode, ON_FUNCTION[mode]);
    return { mode };
  },
};
