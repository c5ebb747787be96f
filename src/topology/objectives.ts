/** What a team needs of its queues. Drills are judged against it, and rules advise what meets it. */
import { partsCalled } from './find-by-name';
import { Queue } from './messaging';
import { Topology } from './topology';
import { HOUR, MINUTE } from '../common/duration';

export const DEFAULT_PAGE_WITHIN = HOUR;
const DEFAULT_RIDE_OUT = 10 * MINUTE;

/** In seconds. Missing an objective is an error if it is set here, and a warning if it is left to the default. */
export interface QueueObjectives {
  /** How soon someone is paged after a consumer stops or fails, or a message is parked. @default 1 hour */
  readonly pageWithin?: number;
  /** How long a dependency may fail without a message being parked or lost. @default 10 minutes */
  readonly rideOut?: number;
  /** The time that a consumer spends on one message, where the template does not tell. */
  readonly processingTime?: number;
}

export interface Objectives extends QueueObjectives {
  /** Messages in a burst. @default 100 */
  readonly burst?: number;
  /** Values for single queues, by label, logical ID or name. They win over those for all queues. */
  readonly perQueue?: Readonly<Record<string, QueueObjectives>>;
}

/** A time to meet, in seconds. */
export interface Objective {
  readonly seconds: number;
  readonly isDefault: boolean;
}

/** The objectives that hold for one queue. */
export interface ResolvedObjectives {
  readonly pageWithin: Objective;
  readonly rideOut: Objective;
  readonly processingTime: number | undefined;
  /** The size of a burst, if the user gave one. */
  readonly burst?: number;
}

export type ObjectivesOf = (queue: Queue) => ResolvedObjectives;

/** A name that matches no queue is passed over. Where two names match one queue, the later wins. */
export function resolveObjectives(objectives: Objectives, topology: Topology): ObjectivesOf {
  const overrides = new Map<string, QueueObjectives>();
  for (const [name, values] of Object.entries(objectives.perQueue ?? {})) {
    for (const { id } of partsCalled(name, topology.all('queue'))) {
      overrides.set(id, overlay(overrides.get(id), values));
    }
  }
  return ({ id }) => {
    const { pageWithin, rideOut, processingTime } = overlay(objectives, overrides.get(id));
    return {
      pageWithin: { seconds: pageWithin ?? DEFAULT_PAGE_WITHIN, isDefault: pageWithin === undefined },
      rideOut: { seconds: rideOut ?? DEFAULT_RIDE_OUT, isDefault: rideOut === undefined },
      processingTime,
      burst: objectives.burst,
    };
  };
}

export function overlay(under: QueueObjectives = {}, over: QueueObjectives = {}): QueueObjectives {
  return {
    pageWithin: over.pageWithin ?? under.pageWithin,
    rideOut: over.rideOut ?? under.rideOut,
    processingTime: over.processingTime ?? under.processingTime,
  };
}
