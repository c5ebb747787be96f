/** Before the drills, a function's own code gets each sample once. That tells a broken stack from an unfit sample. */
import { Attempt, attempt } from './attempt';
import { Sample, Samples } from './samples';
import { Cause } from '../../aws/cause';
import { Unknown } from '../../aws/unknown';
import { NOT_JSON } from '../../drills/harness/drilled-queue';
import { DrillRun } from '../../drills/harness/run';
import { Steps } from '../../drills/harness/steps';
import { Observation } from '../../drills/verdict/observation';
import { describeConsumerFailure } from '../../emulator';
import { loadErrorOf } from '../own-code';

/** What the emulator left out of an invocation, so that neither its success nor its failure proves anything. */
const LEFT_OUT = new Set<Cause['kind']>([
  'service-not-emulated',
  'host-not-emulated',
  'io-still-open',
  'function-not-run',
]);
/** Made-up values, on which sound code may fail. */
const STAND_INS = new Set<Cause['kind']>(['stored-stand-in', 'variable-stand-in']);

export type TrialResult = Readonly<
  /** The code processes these. Without `poison`, no body is known that it cannot process. */
  | { kind: 'fit'; healthy: readonly Sample[]; poison: string | undefined; sent: number; unknowns: Unknown[] }
  /** The code is at fault, whatever its samples. */
  | { kind: 'broken'; observation: Observation }
  /** Nothing can be said of the code. */
  | { kind: 'untried'; cause: Cause }
  /** No message reached the code. The drills say why. */
  | { kind: 'unreached' }
>;

export function* tryOwnCode(run: DrillRun, samples: Samples): Steps<TrialResult> {
  const accepted: Sample[] = [];
  const rejected: Attempt[] = [];
  let sent = 0;
  for (const sample of samples.healthy) {
    const result = yield* attempt(run, sample(++sent));
    const conclusion = concludeFrom(result, run, samples);
    if (conclusion) return conclusion;
    if (result.failure || result.listsFailures) rejected.push(result);
    else accepted.push(sample);
  }
  if (accepted.length === 0) return { kind: 'untried', cause: rejection(rejected[0], run, samples) };

  // The drills need more messages than there are samples. This one is also free of what a cold start logs.
  const again = yield* attempt(run, accepted[0](++sent));
  if (again.failure) return brokenBy(again, run, 'stuck', describeRejectedRepeat(again));

  const unknowns = run.emulator.caveats.filter(({ cause }) => cause.kind === 'access-assumed');
  const fit = { kind: 'fit', healthy: accepted, sent, unknowns } as const;
  const knownPoison = samples.poison ?? rejected[0]?.message.body;
  if (knownPoison !== undefined) return { ...fit, poison: knownPoison };
  const withPoison = yield* attempt(run, { body: NOT_JSON });
  return { ...fit, poison: stumbles(withPoison, again) ? NOT_JSON : undefined };
}

function brokenBy({ origin }: Attempt, run: DrillRun, harm: Observation['harm'], text: string): TrialResult {
  return { kind: 'broken', observation: { harm, text, run, exampleOrigin: origin } };
}

function describeRejectedRepeat(result: Attempt): string {
  return (
    `A sample was processed once, but on a second message like it the code ${describeRejection(result)}. ` +
    'SQS may deliver any message twice. If each must differ, put {{n}} in the sample.'
  );
}

/** What one attempt settles, if anything. */
function concludeFrom(result: Attempt, run: DrillRun, { origin }: Samples): TrialResult | undefined {
  const { invocation, failure, deniedCall } = result;
  if (!invocation) return { kind: 'unreached' };
  const { label } = invocation.fn;
  const broken = (harm: Observation['harm'], text: string): TrialResult => brokenBy(result, run, harm, text);

  if (deniedCall) {
    const denial = `The role of ${deniedCall.label} does not allow its code to call ${deniedCall.action}`;
    const fix = 'Grant that action to the function.';
    return failure
      ? broken('stuck', `${denial}, so a healthy message was never processed. ${fix}`)
      : broken('lost', `${denial}. The code returned success all the same, so the message was deleted. ${fix}`);
  }
  if (failure?.kind === 'invalid-response') {
    return broken('stuck', `${label} ${describeConsumerFailure(failure)}. Lambda then fails the whole batch.`);
  }
  const leftOut = run.emulator.caveats.find(({ cause }) => LEFT_OUT.has(cause.kind));
  if (leftOut) return { kind: 'untried', cause: { kind: 'caveat-on', part: label, because: leftOut.cause } };
  const loadError = loadErrorOf(invocation, () => result.logs);
  if (loadError !== undefined) {
    return { kind: 'untried', cause: { kind: 'code-not-loaded', consumer: label, error: result.quote(loadError) } };
  }
  if (origin !== 'given' || !(failure || result.listsFailures)) return undefined;
  const standIn = run.emulator.caveats.find(({ cause }) => STAND_INS.has(cause.kind));
  if (standIn) {
    const because = { kind: 'caveat-on', part: standIn.subject, because: standIn.cause } as const;
    return { kind: 'untried', cause: { kind: 'code-failed-on-stand-in', failure: describeRejection(result), because } };
  }
  const sample = result.quote(result.message.body);
  const text = `${label} did not process the sample ${sample}: it ${describeRejection(result)}.`;
  return broken(failure ? 'stuck' : 'lost', `${text} Mend the code, or the sample.`);
}

function rejection(result: Attempt, run: DrillRun, { origin }: Samples): Cause {
  return {
    kind: 'sample-rejected',
    consumer: result.invocation!.fn.label,
    queue: run.queue.label,
    defaultBody: origin === 'default' ? result.quote(result.message.body) : undefined,
    failure: describeRejection(result),
  };
}

/** A handler that lists a record as failed gives Lambda no error, but has often logged one. */
function describeRejection(result: Attempt): string {
  const { failure = { kind: 'reported' }, loggedFailures } = result;
  const logged = failure.kind === 'threw' ? undefined : loggedFailures.at(-1);
  return (
    result.quote(describeConsumerFailure(failure)) +
    (logged === undefined ? '' : `, and logged: ${result.quote(logged)}`)
  );
}

/**
 * Whether the code had trouble with the poison, even if it hid that from Lambda. Code that never reads a body, or that
 * passes a bad one on, swallows nothing.
 */
function stumbles(poison: Attempt, healthy: Attempt): boolean {
  if (poison.failure || poison.listsFailures) return true;
  const passesItOn = poison.sent.some((body) => body.includes('cut off'));
  const complains = poison.loggedFailures.length > healthy.loggedFailures.length;
  const doesLess = poison.sent.length < healthy.sent.length || poison.logs.length < healthy.logs.length;
  return !passesItOn && (complains || doesLess);
}
