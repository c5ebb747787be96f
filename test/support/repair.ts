import { topologyFrom } from './topology';
import { Draft } from '../../src/repair/draft';
import { applyFix } from '../../src/repair/edits/apply';
import { Blocked } from '../../src/repair/obstacle';
import { resolveObjectives } from '../../src/topology/objectives';

/**
 * A copy of the template with the typed fixes of these findings, also those that `--fix` would leave to a person.
 * It is undefined if one cannot be made.
 */
export function withFixes(template, findings, objectives = {}) {
  const topology = topologyFrom(template);
  const draft = new Draft(template);
  const site = {
    topology,
    objectivesOf: resolveObjectives(objectives, topology),
    alertsTo: { email: 'on-call@example.com' },
    draftOf: () => draft,
  };
  try {
    for (const finding of findings) for (const fix of finding.repairs) applyFix(site, asEdit(fix), finding);
    return draft.snapshot();
  } catch (error) {
    if (error instanceof Blocked) return undefined;
    throw error;
  }
}

/** The modelled consumer needs no change to report its failures. */
function asEdit(fix) {
  if (fix.step !== 'report-batch-failures') return fix;
  const value = ['ReportBatchItemFailures'];
  return { kind: 'set', assignments: [{ setting: 'mapping.reportsBatchItemFailures', value }] };
}
