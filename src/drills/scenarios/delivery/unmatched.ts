/** The runs send messages that are made to pass. This asks whether the real producers' messages would. */
import { describePlaceholders } from '../../../aws/unknown';
import { Part, Route } from '../../../topology';
import { Unmatched, unmatchedPoller, unmatchedRoute } from '../../../topology/emissions/unmatched';
import { DrilledQueue } from '../../harness/drilled-queue';
import { unknownExistence } from '../../harness/unknowns';
import { Observation } from '../../verdict/observation';

/** Undefined when the route may carry something. */
export function observeUnmatchedRoute({ topology }: DrilledQueue, route: Route): Observation | undefined {
  return lossThrough(route, unmatchedRoute(route, topology));
}

/** Undefined when each consumer's filter may let something through. */
export function observeUnmatchedPoller({ declaredPollers, topology }: DrilledQueue): Observation | undefined {
  return declaredPollers.map((poller) => lossThrough(poller, unmatchedPoller(poller, topology))).find(Boolean);
}

function lossThrough(part: Part, unmatched: Unmatched | undefined): Observation | undefined {
  if (!unmatched) return undefined;
  const { reason, severity } = unmatched;
  return { text: describePlaceholders(reason), harm: 'lost', severity, unknowns: unknownExistence(part) };
}
