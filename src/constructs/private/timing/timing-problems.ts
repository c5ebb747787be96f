import { Timing } from './timing';
import { SQS } from '../../../aws/limits';
import { workPerReceive } from '../../../aws/sqs/longest-job';
import { timeToDeadLetter } from '../../../aws/sqs/retries';
import { lambdaVisibility } from '../../../aws/sqs/visibility';
import { formatDuration } from '../../../common/duration';

const USE_HEARTBEAT = 'have the worker extend the visibility timeout as it works and set heartbeat: true';

/** What AWS would reject, and what must lose or repeat messages. */
export function timingProblems(timing: Timing): string[] {
  return [...workerProblems(timing), ...lambdaProblems(timing), ...retentionProblems(timing)];
}

function workerProblems({ declared, visibility }: Timing): string[] {
  const work = workPerReceive(declared);
  const limit = formatDuration(SQS.visibilityTimeout.max);
  if (work > SQS.visibilityTimeout.max) {
    return [
      `processingTime × messagesPerReceive is ${formatDuration(work)}, but SQS hides a message for at most ${limit}, ` +
        'even with a heartbeat. Split the job, or take fewer messages at once.',
    ];
  }
  if (visibility === undefined) return [];
  if (visibility > SQS.visibilityTimeout.max) {
    return [
      `processingTime needs a visibility timeout of ${formatDuration(visibility)}, but SQS allows at most ${limit}. ` +
        `Shorten the job, or ${USE_HEARTBEAT}.`,
    ];
  }
  if (visibility < work && !declared.heartbeat) {
    return [
      `visibilityTimeout is ${formatDuration(visibility)}, but the worker holds a message for up to ` +
        `${formatDuration(work)}, so the job would run twice. ` +
        `Remove visibilityTimeout to have it derived, or ${USE_HEARTBEAT}.`,
    ];
  }
  return [];
}

function lambdaProblems({ lambdas, declared, visibility }: Timing): string[] {
  if (visibility === undefined) return [];
  const timeouts = [
    ...lambdas.map(({ path, timeout = 0, isDurable }) => ({
      name: `the ${isDurable ? 'execution timeout' : 'timeout'} of ${path}`,
      timeout,
      harm: isDurable ? 'so a long execution would start twice' : 'which Lambda rejects',
    })),
    { name: 'consumerTimeout', timeout: declared.consumerTimeoutSeconds ?? 0, harm: 'which Lambda rejects' },
  ];
  return timeouts
    .filter(({ timeout }) => visibility < timeout)
    .map(
      ({ name, timeout, harm }) =>
        `visibilityTimeout is ${formatDuration(visibility)}, below ${name} (${formatDuration(timeout)}), ${harm}. ` +
        `Remove visibilityTimeout to have it derived, or raise it to ${formatDuration(lambdaVisibility(timeout, 0))}.`,
    );
}

function retentionProblems(timing: Timing): string[] {
  const { retention = Infinity, delay = 0, maxReceiveCount = 0, visibility = 0 } = timing;
  if (delay >= retention) {
    return [
      `retentionPeriod is ${formatDuration(retention)} and deliveryDelay is ${formatDuration(delay)}, ` +
        'so every message would expire unseen. Raise retentionPeriod.',
    ];
  }
  if (timeToDeadLetter(timing) < retention) return [];
  return [
    `retentionPeriod is ${formatDuration(retention)}, but ${maxReceiveCount} deliveries ` +
      `${formatDuration(visibility)} apart take ${formatDuration(timeToDeadLetter(timing))}, ` +
      'so a failing message would expire before it is dead-lettered. ' +
      'Raise retentionPeriod, or lower maxReceiveCount, retryFor or visibilityTimeout.',
  ];
}
