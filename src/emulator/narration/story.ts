import { describeEvent } from './wording';
import { formatDuration } from '../../common/duration';
import { plural } from '../../common/text';
import { EmulatorEvent } from '../events';
import { World } from '../world';

export interface StoryStep {
  /** The clock's time, in milliseconds. */
  readonly at: number;
  readonly text: string;
}

export interface StoryOptions {
  /** @default 24 */
  readonly maxLines?: number;
  /** The label of a place that the lines need not name. */
  readonly home?: string;
}

/** Stands for the middle of a long story. */
export interface Omission extends StoryStep {
  readonly type: 'omitted';
}

/** Steps that the next line of a story implies. */
const IMPLIED = new Set<EmulatorEvent['type']>(['visible', 'invoked', 'completed']);

/** Whether the event is about the message that began with this send, publish or event, on any hop. */
export function concerns(event: EmulatorEvent, origin: number): boolean {
  if ('message' in event) return event.message.origin === origin;
  if ('content' in event) return event.content.origin === origin;
  if ('messages' in event) return event.messages.some((message) => message.origin === origin);
  const invocation = 'invocation' in event ? event.invocation : undefined;
  if (!invocation) return false;
  return invocation.origin === origin || invocation.deliveries.some(({ message }) => message.origin === origin);
}

/** What happened to one message, on every hop. A story of more than `maxLines` lines loses its middle. */
export function storyOf(
  events: readonly EmulatorEvent[],
  origin: number,
  world: World,
  { maxLines = 24, home }: StoryOptions = {},
): StoryStep[] {
  return eventsOfStory(events, origin, world, maxLines).map((step) => ({
    at: step.at,
    text: step.type === 'omitted' ? step.text : describeEvent(step, world, home),
  }));
}

/** The events that `storyOf` puts into words. */
export function eventsOfStory(
  events: readonly EmulatorEvent[],
  origin: number,
  world: World,
  maxLines: number,
): (EmulatorEvent | Omission)[] {
  const steps = events.filter((event) => concerns(event, origin) && !isImplied(event) && !isArrival(event, world));
  if (steps.length <= maxLines) return steps;
  const head = Math.floor(maxLines / 2);
  const omitted = steps.length - maxLines + 1;
  const gap: Omission = { type: 'omitted', at: steps[head].at, text: `… ${plural(omitted, 'more step')}` };
  return [...steps.slice(0, head), gap, ...steps.slice(head + omitted)];
}

/** A message of a batch has a step of its own for a failure. An event that invoked a function has only this one. */
function isImplied(event: EmulatorEvent): boolean {
  const isFailedEvent =
    event.type === 'completed' && event.outcome.kind !== 'returned' && event.invocation.deliveries.length === 0;
  return IMPLIED.has(event.type) && !isFailedEvent;
}

/** Whether the event is a delivery to a queue or topic. Those report the arrival with an event of their own. */
export function isArrival(event: EmulatorEvent, world: World): boolean {
  return (
    event.type === 'delivered' && (world.queues.has(event.path.targetArn) || world.topics.has(event.path.targetArn))
  );
}

/** A time on the clock, for people. */
export function formatTime(at: number): string {
  return formatDuration(at / 1000);
}

/** A line for each step, the times in a column. */
export function formatStory(story: readonly StoryStep[]): string[] {
  return inColumns(story.map(({ at, text }) => [formatTime(at), text]));
}

export function inColumns(rows: readonly (readonly [time: string, text: string])[]): string[] {
  const width = rows.reduce((widest, [time]) => Math.max(widest, time.length), 0);
  return rows.map(([time, text]) => `${time.padEnd(width)}  ${text}`);
}
