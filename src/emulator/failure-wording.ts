/** The one place where a failure becomes text. */
import { ConsumerFailure, DeadLetterFailure, DeliveryFailure } from './failures';
import { errorText } from './lambda/invocation';
import { describeDenial } from '../aws/iam/access';

/** Words that follow the consumer's name, such as "timed out". */
export function describeConsumerFailure(failure: ConsumerFailure): string {
  switch (failure.kind) {
    case 'threw':
      return `threw: ${errorText(failure.error)}`;
    case 'timed-out':
      return 'timed out';
    case 'throttled':
      return 'was throttled';
    case 'reported':
      return 'reported it as failed';
    case 'invalid-response':
      return `returned an invalid response: ${failure.problem}`;
    case 'unprocessable':
      return 'could not process it';
    case 'injected-error':
      return 'failed, as the drill made it';
    case 'injected-crash':
      return 'crashed';
  }
}

/** A clause, such as "Orders refuses it: no policy allows sqs:SendMessage". */
export function describeDeliveryFailure(failure: DeadLetterFailure): string {
  switch (failure.kind) {
    case 'no-target':
      return 'the target does not exist';
    case 'denied':
      return `${failure.target} refuses it: ${describeDenial(failure.denial)}`;
    case 'rejected':
      return `${failure.target} refuses it: ${failure.error.message}`;
    case 'http-status':
      return `it answered ${failure.status}`;
    case 'no-answer':
      return `it did not answer${failure.code ? ` (${failure.code})` : ''}`;
    case 'no-dead-letter-queue':
      return 'there is no dead-letter queue';
    case 'dead-letter-queue-missing':
      return 'the dead-letter queue does not exist';
  }
}

/** Why a message was not delivered and, if it was lost, why it was not kept. */
export function describeUndelivered(event: {
  readonly cause: DeliveryFailure;
  readonly deadLetterCause?: DeadLetterFailure;
}): string {
  const failures = event.deadLetterCause ? [event.cause, event.deadLetterCause] : [event.cause];
  return failures.map(describeDeliveryFailure).join('; ');
}
