import { Endpoint, TEXT } from './endpoint';
import { ControlError } from './errors';
import { ServedApp } from './served-app';
import { EmulatorEvent } from '../emulator';
import { storyOf } from '../emulator/narration';

/** A longer story loses its middle. */
const MOST_STEPS = 500;

/** What happened to one message, on every hop. Any of the ids that it had on the way finds it. */
export const story: Endpoint<{ readonly id: string }> = {
  method: 'GET',
  fields: { id: TEXT },
  required: ['id'],
  answer({ id }, app) {
    const { emulator, history } = app;
    const origin = originOf(id, app);
    const steps = storyOf(history.events, origin, emulator, { maxLines: MOST_STEPS });
    return { complete: history.hasAllOf(origin), steps: steps.map(({ at, text }) => ({ at: at / 1000, text })) };
  },
};

function originOf(id: string, { emulator, history }: ServedApp): number {
  const serial = emulator.ids.serialOf(id);
  if (serial === undefined) {
    throw new ControlError(404, `No message has had the id ${id} since the server started or was last reset.`);
  }
  const isOfMessage = (event: EmulatorEvent): boolean => 'message' in event && event.message.serial === serial;
  const event = history.events.find(isOfMessage);
  return event && 'message' in event ? event.message.origin : serial;
}
