import { Objective } from '../topology/objectives';
import { Severity } from '../topology/severity';

/** Missing our default is a note. Missing an objective that the user has set is an error, as it is in a drill. */
export function severityAgainst({ isDefault }: Objective): Severity {
  return isDefault ? 'info' : 'error';
}
