import { Topology } from './topology';

/** The names of the buses that some rule listens on. An event for any other goes nowhere. */
export function busesWithRules(topology: Topology): string[] {
  return [...new Set(topology.all('route').flatMap((route) => (route.via === 'rule' ? [route.eventBus] : [])))];
}
