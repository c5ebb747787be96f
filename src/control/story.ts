import { StoryAnswer, StoryStepView } from './answers';
import { Endpoint, TEXT } from './endpoint';
import { ControlError } from './errors';
import { ServedApp } from './served-app';
import { truncated } from '../common/text';
import { Emulator, EmulatorEvent } from '../emulator';
import { eventsOfStory, Omission } from '../emulator/narration/story';
import { describeEvent, wordingOf } from '../emulator/narration/wording';

/** A longer story loses its middle. */
const MOST_STEPS = 500;
const LONGEST_BODY = 1000;

/** What happened to one message, on every hop. Any of the ids that it had on the way finds it. */
export const story: Endpoint<{ readonly id: string }> = {
  method: 'GET',
  fields: { id: TEXT },
  required: ['id'],
  answer({ id }, app): StoryAnswer {
    const { emulator, history } = app;
    const origin = originOf(id, app);
    const steps = eventsOfStory(history.events, origin, emulator, MOST_STEPS);
    return {
      complete: history.hasAllOf(origin),
      body: bodyIn(steps[0]),
      steps: steps.map((step) => stepViewOf(step, emulator)),
    };
  },
};

function bodyIn(step: EmulatorEvent | Omission | undefined): string | null {
  if (!step || !('message' in step || 'content' in step)) return null;
  const { body } = 'message' in step ? step.message : step.content;
  return truncated(body, LONGEST_BODY);
}

function stepViewOf(step: EmulatorEvent | Omission, emulator: Emulator): StoryStepView {
  const { type } = step;
  const at = step.at / 1000;
  if (step.type === 'omitted') return { at, type, text: step.text, resource: null, detail: step.text };
  const { place, text } = wordingOf(step, emulator);
  return { at, type, text: describeEvent(step, emulator), resource: place, detail: emulator.conceal(text) };
}

function originOf(id: string, { emulator, history }: ServedApp): number {
  const serial = emulator.ids.serialOf(id);
  if (serial === undefined) {
    throw new ControlError(404, `No message has had the id ${id} since the server started or was last reset.`);
  }
  const isOfMessage = (event: EmulatorEvent): boolean => 'message' in event && event.message.serial === serial;
  const event = history.events.find(isOfMessage);
  return event && 'message' in event ? event.message.origin : serial;
}
