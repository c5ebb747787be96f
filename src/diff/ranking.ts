import { Change, ChangeKind, EFFECTS } from './change';
import { compareImpacts, Impact } from '../topology/impact';

/** The impact of a harmful change that states none. A deployment does the `broken` ones at once. */
const USUAL_IMPACTS: Partial<Record<ChangeKind, Impact>> = {
  deleted: 'broken',
  replaced: 'broken',
  policy: 'broken',
  overwritten: 'lost',
  wiring: 'broken',
  deployment: 'lost',
  setting: 'lost',
};

/** Worst first: by effect, so that what fails a run leads, and then by impact. Only harmful changes keep an impact. */
export function ranked(changes: readonly Change[]): Change[] {
  return changes.map(withImpact).sort((first, second) => {
    const byEffect = EFFECTS.indexOf(first.effect) - EFFECTS.indexOf(second.effect);
    return byEffect || compareImpacts(first.impact ?? 'margin', second.impact ?? 'margin');
  });
}

function withImpact(change: Change): Change {
  const isHarmful = change.effect === 'unsafe' || change.effect === 'worse';
  return { ...change, impact: isHarmful ? (change.impact ?? USUAL_IMPACTS[change.kind] ?? 'margin') : undefined };
}
