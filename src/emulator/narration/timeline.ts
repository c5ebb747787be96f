import { formatTime, inColumns, isArrival } from './story';
import { Wording, wordingOf } from './wording';
import { plural, printable } from '../../common/text';
import { EmulatorEvent } from '../events';
import { Message } from '../sqs/message';
import { World } from '../world';

/** The events that share one line of the timeline. */
interface Line extends Wording {
  readonly from: number;
  to: number;
  times: number;
  /** The messages that it is about; none for an alarm or a function. */
  readonly subjects: Set<unknown>;
}

const ROUTINE = new Set<EmulatorEvent['type']>([
  'received',
  'visible',
  'visibility-changed',
  'empty-receive',
  'invoked',
  'logged',
  'call-failed',
  'call-not-checked',
]);

/**
 * A whole run in a few lines. Events with the same wording share a line until the next alarm event, so the length does
 * not grow with the traffic.
 */
export function timelineOf(events: readonly EmulatorEvent[], world: World): string[] {
  const lines: Line[] = [];
  const openLines = new Map<string, Line>();
  for (const event of notable(events, world)) {
    if ('alarm' in event) openLines.clear();
    const wording = wordingOf(event, world);
    const key = `${wording.place}: ${wording.text}`;
    if (!openLines.has(key)) {
      lines.push({ ...wording, from: event.at, to: event.at, times: 0, subjects: new Set() });
      openLines.set(key, lines.at(-1)!);
    }
    const line = openLines.get(key)!;
    line.to = event.at;
    line.times++;
    if ('message' in event) line.subjects.add(event.message.serial);
    else if ('content' in event) line.subjects.add(event);
  }
  return inColumns(lines.map((line) => [spanOf(line), printable(world.conceal(`${line.place}: ${textOf(line)}`))]));
}

/** Leaves out routine steps, and events that another event already tells of. */
function notable(events: readonly EmulatorEvent[], world: World): EmulatorEvent[] {
  const settled = new Set<Message>();
  const notices = alarmNotices(events);
  return events.filter((event) => {
    if (event.type === 'processed' || event.type === 'filtered') settled.add(event.message);
    if (event.type === 'deleted') return !settled.has(event.message);
    if (event.type === 'completed') return event.invocation.deliveries.length === 0;
    if (event.type === 'alarm-changed') return event.state === 'ALARM' || event.previous === 'ALARM';
    if (event.type === 'published' || event.type === 'delivered') {
      return !notices.has(event.content.origin) && !isArrival(event, world);
    }
    return !ROUTINE.has(event.type);
  });
}

/** The origins of the messages that alarms published. The `notified` lines already tell of those. */
function alarmNotices(events: readonly EmulatorEvent[]): Set<number | undefined> {
  const origins = new Set<number | undefined>();
  const latest = new Map<string, number | undefined>();
  for (const event of events) {
    if (event.type === 'published') latest.set(event.topicArn, event.content.origin);
    if (event.type === 'notified' && latest.has(event.actionArn)) origins.add(latest.get(event.actionArn));
  }
  return origins;
}

function spanOf({ from, to }: Line): string {
  return [...new Set([formatTime(from), formatTime(to)])].join(' to ');
}

function textOf({ text, times, subjects }: Line): string {
  const subject = subjects.size > 0 ? `${plural(subjects.size, 'message')} ` : '';
  const repeats = times > Math.max(subjects.size, 1) ? ` (${plural(times, 'time')})` : '';
  return subject + text + repeats;
}
