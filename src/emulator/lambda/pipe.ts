import { EmulatedFunction } from './function';
import { Handler } from './invocation';
import { sqsRecord } from './sqs-event';
import { describeDenial } from '../../aws/iam/access';
import { Pipe } from '../../topology';
import { sendToTarget } from '../routes/delivery';
import { DeliveryPath } from '../routes/path';
import { Delivery } from '../sqs/message';
import { World } from '../world';

/**
 * A pipe runs as a mapping whose function, `pipeFunction`, passes each batch on to the target. This gives that function
 * its handler. A pipe that waits for a Lambda function polls only while that one has a handler too.
 */
export function connectPipe(
  pipe: Pipe,
  pipeFunction: EmulatedFunction,
  path: DeliveryPath | undefined,
  world: World,
): void {
  const waits = world.assume(pipe.id, 'the invocation type', pipe.waits, true);
  const awaitedFunction = waits ? world.functions.get(pipe.targetArn) : undefined;
  const passOn = awaitedFunction ? invokeAndWait(awaitedFunction) : forwardRecords(path, world);
  const caveatSubject = awaitedFunction || !path ? pipe.id : path.id;
  const invokesFunction = world.functions.has(pipe.targetArn);
  const invoked = { arn: pipe.invokedArn };
  const handler: Handler = (invocation) => {
    if (pipe.transforms) world.addCaveat(caveatSubject, { kind: 'pipe-transform-skipped' });
    const denial = invokesFunction && world.denial(pipeFunction.caller, 'lambda:InvokeFunction', invoked);
    if (denial) invocation.complete({ kind: 'threw', error: describeDenial(denial) });
    else passOn(invocation);
  };
  const update = (): void => void pipeFunction.handle(awaitedFunction?.hasHandler === false ? undefined : handler);
  awaitedFunction?.onHandlerChange(update);
  update();
}

/** The function gets the batch as a list, and its outcome is the pipe's. */
function invokeAndWait(target: EmulatedFunction): Handler {
  return ({ deliveries, hops, complete }) => {
    // The pipe itself is no Lambda invocation, so it does not count as a hop.
    const request = { event: () => deliveries.map(sqsRecord), deliveries, readsResponse: true, hops: hops - 1 };
    const started = target.invoke(request, complete);
    if (!started) complete({ kind: 'threw', error: `${target.label} is throttled` });
  };
}

/** Sends the records to the target one by one. One that the target does not take returns to the queue. */
function forwardRecords(path: DeliveryPath | undefined, world: World): Handler {
  return ({ deliveries, complete }) => {
    const failed = path ? deliveries.filter((delivery) => !forward(delivery, path, world)) : [];
    const batchItemFailures = failed.map(({ message }) => ({ itemIdentifier: message.id }));
    complete({ kind: 'returned', response: { batchItemFailures } });
  };
}

/** Returns whether the target took the record. */
function forward(delivery: Delivery, path: DeliveryPath, world: World): boolean {
  const { origin, id } = delivery.message;
  const target = world.queues.get(path.targetArn) ?? world.topics.get(path.targetArn);
  const record = sqsRecord(delivery);
  const content = {
    body: JSON.stringify(record),
    origin,
    groupId: path.messageGroupId,
    deduplicationId: target?.fifo ? id : undefined,
  };
  const failure = path.outside ? undefined : sendToTarget(world, path, path.targetArn, content, [record]);
  if (failure) return false;
  world.emit({ type: 'delivered', at: world.clock.now, path, content, outside: path.outside });
  return true;
}
