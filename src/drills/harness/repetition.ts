/** What a run must show before it may skip a stretch that would only repeat itself. */
import { DrilledQueue } from './drilled-queue';
import { DrillRun } from './run';
import { EmulatorEvent } from '../../emulator';
import { Topology } from '../../topology';

/**
 * Whether nothing acts on the queue and its DLQ but the drill and the queue's modelled consumers, and chance plays no
 * part. Real code may change its mind, and the wait after a throttle is random.
 */
export function isLeftAlone({ drilled, emulator, consumers, messages }: DrillRun): boolean {
  if (drilled.realConsumer || messages.throttles > 0) return false;
  const { topology, mappings } = emulator;
  const hasOtherPoller = mappings.size > consumers.mappings.length || topology.all('pipe').length > 0;
  return !hasOtherPoller && !isNotified(drilled, topology);
}

/** Whether an alarm or a route in a run of this topology can reach the queue, its DLQ or their functions. */
export function isNotified({ queue, functions }: DrilledQueue, topology: Topology): boolean {
  const ownArns = [queue.arn, topology.deadLetterQueueOf(queue)?.arn, ...functions.map(({ arn }) => arn)];
  const alarms = [...topology.all('alarm'), ...topology.all('composite-alarm')];
  const notified = [
    ...topology.all('route').map(({ targetArn }) => targetArn),
    ...alarms.flatMap((alarm) => [...alarm.alarmActions, ...alarm.okActions, ...alarm.insufficientDataActions]),
  ];
  return notified.some((arn) => ownArns.includes(arn));
}

/** Whether the event is one of the sending and consuming of messages, as opposed to that of an alarm. */
export function isOfTraffic(event: EmulatorEvent): boolean {
  return 'message' in event || 'invocation' in event || 'queue' in event;
}

/**
 * Whether the same things happened to messages again, so many milliseconds later.
 *
 * @param sentLater How much later their messages were sent. It is 0 for the same messages.
 */
export function isRepeat(
  first: readonly EmulatorEvent[],
  second: readonly EmulatorEvent[],
  later: number,
  sentLater: number,
): boolean {
  const isAlike = (event: EmulatorEvent, index: number): boolean => {
    const earlier = first[index];
    if (event.type !== earlier.type || event.at !== earlier.at + later) return false;
    if ('message' in event && 'message' in earlier) return event.message.sentAt === earlier.message.sentAt + sentLater;
    return isOfTraffic(event);
  };
  return second.length === first.length && second.every(isAlike);
}
