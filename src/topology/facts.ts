import { plural } from '../common/text';

/** What a team vouches for about the world outside its templates. Rules, drills and matchers take it on trust. */
export interface OutsideFacts {
  /** The alarm actions that reach a person, each ARN with a name for people. */
  readonly pagingTopics: ReadonlyMap<string, string>;
  /** The ARNs of the alarms whose firing is passed on to a person, whatever their actions. */
  readonly routedAlarms: ReadonlySet<string>;
  /** The ARNs of the queues that get their alarms from another tool or team. */
  readonly watchedQueues: ReadonlySet<string>;
  /** No other template holds alarms, subscribers or policies. */
  readonly isComplete: boolean;
  /** The stacks that were not asked about, and were read only for what the others take from them. */
  readonly backgroundStacks?: ReadonlySet<string>;
}

export const NO_FACTS: OutsideFacts = {
  pagingTopics: new Map(),
  routedAlarms: new Set(),
  watchedQueues: new Set(),
  isComplete: false,
};

/** One thing that a result rests on. */
export type Fact = Readonly<
  | { kind: 'topic-pages'; topic: string }
  | { kind: 'alarms-routed'; count: number }
  | { kind: 'alarms-made'; count: number }
  | { kind: 'complete' }
>;

/** The facts that bear on these templates. */
export function listFacts({ pagingTopics, routedAlarms, watchedQueues, isComplete }: OutsideFacts): Fact[] {
  const facts = [...new Set(pagingTopics.values())].map((topic): Fact => ({ kind: 'topic-pages', topic }));
  if (routedAlarms.size > 0) facts.push({ kind: 'alarms-routed', count: routedAlarms.size });
  if (watchedQueues.size > 0) facts.push({ kind: 'alarms-made', count: watchedQueues.size });
  if (isComplete) facts.push({ kind: 'complete' });
  return facts;
}

/** A sentence. */
export function describeFact(fact: Fact): string {
  switch (fact.kind) {
    case 'topic-pages':
      return `The topic ${fact.topic} pages someone.`;
    case 'alarms-routed':
      return `The news of ${plural(fact.count, 'alarm')} is routed to someone outside these templates.`;
    case 'alarms-made':
      return `The alarms of ${plural(fact.count, 'queue')} are made outside these templates.`;
    case 'complete':
      return 'No other template holds alarms, subscribers or policies for these queues.';
  }
}

/** What every output calls them. */
export const FACTS_TITLE = 'Taken on trust';
