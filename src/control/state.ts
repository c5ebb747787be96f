/** The calls that read the app, and change nothing. */
import { Endpoint, TEXT } from './endpoint';
import { queueCalled } from './find';
import { urlOf } from '../actions';
import { Emulator, EmulatedQueue, Message } from '../emulator';
import { notCheckedIn } from '../emulator/narration/not-checked';

/** How many messages one call shows. */
const MOST_MESSAGES = 100;

/** How a client finds a queue. One that the API made has no logical ID. */
export interface QueueAddress {
  readonly label: string;
  readonly logicalId: string | null;
  readonly url: string;
  readonly arn: string;
}

export const state: Endpoint<object> = {
  method: 'GET',
  fields: {},
  answer(_, { emulator, server }) {
    const { ledger } = emulator;
    const queues = [...emulator.queues.values()].map((queue) => {
      const { visible, inFlight, delayed } = queue.store;
      return { ...addressOf(queue, emulator, server.endpoint), visible, inFlight, delayed, ledger: ledger.of(queue) };
    });
    const alarms = [...emulator.alarms.values()].map(({ alarm, state: alarmState, firedAt }) => ({
      label: alarm.label,
      logicalId: alarm.logicalId,
      arn: alarm.arn,
      state: alarmState,
      firedAt: firedAt === undefined ? null : firedAt / 1000,
    }));
    return { ...clockOf(emulator), queues, ledger: ledger.total(), alarms, notChecked: notCheckedIn(emulator) };
  },
};

export const messages: Endpoint<{ readonly queue: string }> = {
  method: 'GET',
  fields: { queue: TEXT },
  required: ['queue'],
  answer(input, { emulator, server }) {
    const queue = queueCalled(input.queue, emulator, server.endpoint);
    return { total: queue.size, messages: queue.store.oldest(MOST_MESSAGES).map(viewOf) };
  },
};

/** `elapsed` is in seconds, and is the scale of every `at` and `firedAt`. */
export function clockOf({ clock }: Emulator): { time: string; elapsed: number } {
  return { time: new Date(clock.timestamp).toISOString(), elapsed: clock.now / 1000 };
}

export function addressOf(queue: EmulatedQueue, { topology }: Emulator, endpoint: string): QueueAddress {
  const { label, declared, arn } = queue;
  return { label, logicalId: declared?.logicalId ?? null, url: urlOf(arn, topology, endpoint), arn };
}

function viewOf(message: Message): object {
  const attributes = Object.entries(message.details.attributes ?? {});
  return {
    id: message.id,
    body: message.body,
    attributes: Object.fromEntries(attributes.map(([name, value]) => [name, value.StringValue ?? value.BinaryValue])),
    groupId: message.groupId ?? null,
    state: message.state,
    receiveCount: message.receiveCount,
    sentAt: message.sentAt / 1000,
  };
}
