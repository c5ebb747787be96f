import { formatDuration } from '../../common/duration';
import { printable } from '../../common/text';
import type { ConsumerStatus } from '../../control/answers';
import { BoxTone } from '../../pages/browser/diagram/box';

export interface ConsumerState {
  readonly word: string;
  readonly tone?: BoxTone;
}

export function consumerStateOf({ consumer, runsConsumer }: ConsumerStatus): ConsumerState {
  if (consumer === 'failing') return { word: 'Failing', tone: 'bad' };
  if (consumer === 'stopped') return { word: 'Stopped', tone: 'caution' };
  if (consumer === 'stand-in') return { word: 'Stand-in', tone: 'good' };
  return runsConsumer ? { word: 'Running', tone: 'good' } : { word: 'Not run', tone: 'idle' };
}

/** In whole seconds, so that a figure that is always changing keeps its length. */
export function formatAge(seconds: number): string {
  return formatDuration(Math.floor(seconds));
}

/** A body or a log keeps its lines, and any other character that would hide or reorder text is spelled out. */
export function printableLines(text: string): string {
  return text.replaceAll('\t', '  ').split(/\r?\n/).map(printable).join('\n');
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
