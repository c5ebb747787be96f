import { Observation } from './observation';
import { GRANT_MAY_BE_ELSEWHERE } from '../../topology/access/open-roles';
import { compareImpacts, Impact } from '../../topology/impact';
import { compareSeverities } from '../../topology/severity';
import { DrillName, DrillSeverity } from '../result';

export interface DrillGrade {
  readonly severity: DrillSeverity;
  readonly impact: Impact;
}

/** For harm that takes a worse day than the drill's own. */
export const THIN_MARGIN: DrillGrade = { severity: 'warning', impact: 'margin' };

/** How bad an observation's harm is. `delivery` plays an ordinary day, and every other drill a bad one. */
export function gradeOf({ harm, severity = 'error', impact }: Observation, drill: DrillName): DrillGrade {
  if (impact) return { severity, impact };
  if (harm === 'unseen' || harm === 'late') return { severity, impact: 'unseen' };
  return { severity, impact: drill === 'delivery' ? 'broken' : 'lost' };
}

/** On a queue that production does not have, such as a mock, harm is only a warning, unless the deploy fails. */
export function outsideProduction(observation: Observation): Observation {
  return observation.harm === 'refused' ? observation : { ...observation, severity: 'warning' };
}

/** A refusal is a warning where another template may grant what the role lacks, as it is in `check`. */
export function unlessGrantedElsewhere<O extends Observation>(refusal: O, mayBeGranted: boolean): O {
  if (!mayBeGranted) return refusal;
  const { text = '' } = refusal;
  const note = ` ${GRANT_MAY_BE_ELSEWHERE}`;
  const withNote = typeof text === 'string' ? text + note : { ...text, after: text.after + note };
  return { ...refusal, severity: 'warning', text: withNote };
}

/** The harm that decides a drill. Severity counts before impact, so that a warning never hides an error. */
export function gravestOf(harms: readonly Observation[], drill: DrillName): Observation | undefined {
  const compare = (a: DrillGrade, b: DrillGrade): number =>
    compareSeverities(a.severity, b.severity) || compareImpacts(a.impact, b.impact);
  return [...harms].sort((a, b) => compare(gradeOf(a, drill), gradeOf(b, drill)))[0];
}
