import { DeliveryPath } from './path';
import { AwsError } from '../../aws/errors';
import { Guarded } from '../../aws/iam/access';
import { parseJson } from '../../common/json';
import { DeadLetterFailure, DeliveryFailure } from '../failures';
import { Simulation } from '../simulation';
import { Content } from '../sqs/message';

interface GuardedTarget {
  readonly arn: string;
  readonly label: string;
  readonly fifo: boolean;
  readonly guard: Guarded;
}

interface TargetFunction {
  readonly label: string;
  invokeAsync(payload: unknown, source: Content): void;
}

/** A simulation with the targets that a message can be delivered to, by ARN. */
export interface DeliveryWorld extends Simulation {
  readonly queues: ReadonlyMap<string, GuardedTarget & { send(content: Content): unknown }>;
  readonly topics: ReadonlyMap<string, GuardedTarget & { publish(content: Content): unknown }>;
  readonly functions: ReadonlyMap<string, TargetFunction>;
}

/**
 * Delivers a message along a path, and returns whether the target took it. If not, the message goes to the path's
 * dead-letter queue or is lost, since AWS does not retry a denial. A function gets `event`, or else the body.
 */
export function deliver(world: DeliveryWorld, path: DeliveryPath, message: Content, event?: unknown): boolean {
  const content = {
    ...message,
    origin: message.origin ?? world.ids.nextSerial(),
    groupId: path.messageGroupId ?? message.groupId,
  };
  const cause = path.outside ? undefined : sendToTarget(world, path, path.targetArn, content, event);
  endDelivery(world, path, content, cause);
  return !cause;
}

/** Reports how a delivery ended. With a cause, it failed, and the message goes to the dead-letter queue or is lost. */
export function endDelivery(
  world: DeliveryWorld,
  path: DeliveryPath,
  content: Content,
  cause: DeliveryFailure | undefined,
): void {
  const { clock } = world;
  if (!cause) return world.emit({ type: 'delivered', at: clock.now, path, content, outside: path.outside });
  const deadLetterCause = sendToDeadLetterQueue(world, path, content);
  const undelivered = { at: clock.now, path, content, cause };
  world.emit(
    deadLetterCause ? { type: 'dropped', ...undelivered, deadLetterCause } : { type: 'diverted', ...undelivered },
  );
}

/** Gives the message to one target in the name of the path's caller. Returns the cause when that fails. */
export function sendToTarget(
  world: DeliveryWorld,
  { caller, functionGuard }: Pick<DeliveryPath, 'caller' | 'functionGuard'>,
  arn: string,
  content: Content,
  event?: unknown,
): DeliveryFailure | undefined {
  const fn = world.functions.get(arn);
  if (fn) {
    const refusal = functionGuard && world.denial(caller, 'lambda:InvokeFunction', functionGuard);
    if (refusal) return { kind: 'denied', target: fn.label, denial: refusal };
    return void fn.invokeAsync(event ?? parseJson(content.body) ?? content.body, content);
  }
  const queue = world.queues.get(arn);
  const topic = world.topics.get(arn);
  const target = queue ?? topic;
  if (!target) return { kind: 'no-target' };
  const denial = world.denial(caller, queue ? 'sqs:SendMessage' : 'sns:Publish', target.guard);
  if (denial) return { kind: 'denied', target: target.label, denial };
  try {
    queue?.send(content);
    topic?.publish(content);
    return undefined;
  } catch (error) {
    if (!(error instanceof AwsError)) throw error;
    return { kind: 'rejected', target: target.label, error };
  }
}

/** Returns the cause when the message is not kept. */
function sendToDeadLetterQueue(
  world: DeliveryWorld,
  path: DeliveryPath,
  content: Content,
): DeadLetterFailure | undefined {
  if (path.deadLetterArn === undefined) return { kind: 'no-dead-letter-queue' };
  if (path.deadLetterOutside) return void world.addCaveat(path.id, { kind: 'dead-letter-queue-outside' });
  const queue = world.queues.get(path.deadLetterArn);
  if (!queue) return { kind: 'dead-letter-queue-missing' };
  const caller = path.deadLetterCaller ?? path.caller;
  const deadLetter = queue.fifo ? content : { ...content, deduplicationId: undefined };
  return sendToTarget(world, { caller }, queue.arn, deadLetter);
}
