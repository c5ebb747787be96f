import { Topology } from './topology';

/** The topology as it is when no other template holds anything, so that nothing is shared with one. */
export function asComplete(topology: Topology): Topology {
  return topology.withChanges(({ parts, facts }) => ({
    parts: parts.map((part) => ('shared' in part && part.shared ? { ...part, shared: false } : part)),
    facts: { ...facts, isComplete: true },
  }));
}
