import { drillPairsOf } from './drill-pairs';
import { describeObstacle } from './obstacle-wording';
import { Finding } from '../../rules';
import { Part } from '../../topology';
import { RepairPlan } from '../plan';

/** The `fix` field of the JSON report. It has a patch only in a dry run. */
export function repairFields(plan: RepairPlan, patch: string | undefined): object {
  return {
    written: patch === undefined && plan.changes.length > 0,
    files: plan.changes.map(({ file, added, edits }) => ({ file, added, edits })),
    fixed: plan.fixed.map(findingFields),
    left: plan.left.map(({ finding, obstacle }) => ({
      ...findingFields(finding),
      cause: obstacle.kind,
      reason: describeObstacle(obstacle),
    })),
    drills: drillPairsOf(plan).flatMap(({ queue, pairs }) => pairs.map((pair) => ({ ...placeOf(queue), ...pair }))),
    patch,
  };
}

function findingFields({ rule, severity, part }: Finding): object {
  return { rule, severity, ...placeOf(part) };
}

function placeOf({ source: { file, stack, logicalId } }: Part): object {
  return { file, stack, resource: logicalId };
}
