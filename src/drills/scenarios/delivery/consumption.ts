import { FilterMessage, messagesPassingFilters } from './filter-messages';
import { Unknown } from '../../../aws/unknown';
import { AnyPart, Worker } from '../../../topology';
import { DrilledQueue, Poller } from '../../harness/drilled-queue';
import { sendOneAndWait } from '../../harness/healthy-traffic';
import { TrackedMessage } from '../../harness/message-tracker';
import { DrillRun } from '../../harness/run';
import { Steps } from '../../harness/steps';
import { unknownSettings } from '../../harness/unknowns';
import { Observation } from '../../verdict/observation';
import { observeDeniedCall, observeUnprocessed } from '../../verdict/unprocessed';

/** Whether each consumer, with its own filter, role and target, processes a message that is meant for it. */
export function* observeConsumption(drilled: DrilledQueue): Steps<Observation[]> {
  const { declaredPollers, workers } = drilled;
  // Each worker runs alone, since a sound consumer would take the messages that show its fault.
  const observations: Observation[] = [];
  if (declaredPollers.length > 0 || workers.length === 0) {
    observations.push(yield* observeRun(drilled, declaredPollers));
  }
  for (const worker of workers) observations.push(yield* observeRun(drilled, [], worker));
  return observations;
}

function* observeRun(drilled: DrilledQueue, pollers: readonly Poller[], worker?: Worker): Steps<Observation> {
  const run = new DrillRun(drilled, {
    title: 'The consumer gets a message',
    pollers,
    extraParts: pipeTargets(drilled),
    consumers: { wiringOnly: true, worker },
  });

  // Consumers compete for messages, so each message is sent once for each of them.
  const copies = Math.max(pollers.length, 1);
  const candidatesByConsumer: FilterMessage[][] =
    pollers.length > 0 ? pollers.map((poller) => messagesPassingFilters(poller, drilled)) : [[{}]];
  for (const candidates of candidatesByConsumer) {
    const failure = yield* observeNoneProcessed(run, candidates, copies);
    if (failure) return failure;
  }

  const name = pollers.length > 0 ? run.consumers.label : (worker?.label ?? 'A modelled worker');
  const text = { before: '', name, after: ' processed what reached the queue.' };
  return observeDeniedCall(run) ?? { text, unknowns: unknownsOfConsumption(run), run };
}

/** The routes and functions that the queue's pipes send to. */
function pipeTargets({ declaredPollers, topology }: DrilledQueue): AnyPart[] {
  const targetArns = declaredPollers.flatMap((poller) => (poller.kind === 'pipe' ? poller.targetArn : []));
  const routes = targetArns.flatMap((arn) => topology.routesTo(arn)).filter(({ via }) => via === 'pipe');
  const functions = targetArns.flatMap((arn) => topology.find('function', arn) ?? []);
  return [...routes, ...functions];
}

/** Tries one consumer's candidate messages in turn. The result is undefined once every copy of one is processed. */
function* observeNoneProcessed(
  run: DrillRun,
  candidates: readonly FilterMessage[],
  copies: number,
): Steps<Observation | undefined> {
  const failures: Observation[] = [];
  for (const candidate of candidates) {
    const unprocessed = yield* firstUnprocessedCopy(run, candidate, copies);
    if (!unprocessed) return undefined;
    failures.push(
      unprocessed.filteredBy ? observeFiltered(run, unprocessed, candidate) : observeUnprocessed(run, unprocessed),
    );
  }
  // One passing candidate would have been enough, so if any failure is uncertain, the whole result is.
  return failures.find(({ unknowns = [] }) => unknowns.length > 0) ?? failures[0];
}

function* firstUnprocessedCopy(
  run: DrillRun,
  candidate: FilterMessage,
  copies: number,
): Steps<TrackedMessage | undefined> {
  for (let sent = 0; sent < copies; sent++) {
    const message = yield* sendOneAndWait(run, candidate);
    if (message.timesProcessed === 0) return message;
  }
  return undefined;
}

function observeFiltered(run: DrillRun, message: TrackedMessage, { meantFor, isGuess }: FilterMessage): Observation {
  const consumer = run.emulator.mappings.get(meantFor!.id)!.fn.label;
  const loss = { harm: 'lost', run, exampleOrigin: message.origin } as const;
  if (message.filteredBy !== consumer) {
    const text =
      `The filter of ${message.filteredBy} deleted a message that was meant for ${consumer}. ` +
      'A filter deletes what it does not match, and parks nothing.';
    return { ...loss, text };
  }
  const text =
    `The filter of ${consumer} deleted even a message that was made to pass it: ` +
    'it asks for a field that messages on this queue cannot have.';
  return { ...loss, text, unknowns: isGuess ? [new Unknown({ kind: 'filter-beyond-drill', consumer })] : [] };
}

/** Why a consumer may not process messages on AWS, although it did in the run. */
function unknownsOfConsumption({ emulator, drilled }: DrillRun): Unknown[] {
  const ofPoller = (poller: Poller): Unknown[] =>
    unknownSettings(poller, { state: poller.enabled, filter: poller.filters });
  // An unknown role leaves each of its calls undecided, and the first says enough.
  const assumedAccess = emulator.caveats.find(({ cause }) => cause.kind === 'access-assumed');
  return [
    ...drilled.declaredPollers.flatMap(ofPoller),
    ...(assumedAccess ? [assumedAccess] : []),
    ...drilled.unknowns.about('retention'),
  ];
}
