/** How a run differs from Lambda, in sentences. */
import { FunctionPlan } from './plan';
import { showPlaceholders } from '../aws/unknown';
import { groupBy } from '../common/group-by';
import { firstFew } from '../common/text';

const MOST_NAMES = 3;

/** @param standInsOf The names of a function's variables whose values are not known. */
export function notesOn(plans: readonly FunctionPlan[], standInsOf: (plan: FunctionPlan) => string[]): string[] {
  const running = plans.filter(({ launcher }) => launcher);
  const standIns = [...new Set(running.flatMap(standInsOf))];
  return [...onVersions(running), ...onLayers(running), ...(standIns.length > 0 ? [onStandIns(standIns)] : [])];
}

function onVersions(plans: readonly FunctionPlan[]): string[] {
  const differing = plans.filter(({ launcher }) => launcher!.otherVersion !== undefined);
  return [...groupBy(differing, ({ launcher }) => launcher!.otherVersion!)].map(([version, ofVersion]) => {
    const runtimes = new Set(ofVersion.map(({ code }) => code!.runtime));
    return `Code for ${[...runtimes].join(' and ')} runs on this machine's ${version}.`;
  });
}

function onLayers(plans: readonly FunctionPlan[]): string[] {
  const uses = plans.flatMap(({ fn, code }) => code?.missingLayers.map((layer) => ({ layer, fn })) ?? []);
  return [...groupBy(uses, ({ layer }) => layer)].map(([layer, ofLayer]) => {
    const labels = ofLayer.map(({ fn }) => fn.label);
    const subject = `The layer ${showPlaceholders(layer)} of ${firstFew(labels, MOST_NAMES)}`;
    return `${subject} is not on this machine. Install what it holds in the project.`;
  });
}

function onStandIns(names: readonly string[]): string {
  return (
    `Only a deployment settles ${firstFew(names, MOST_NAMES)}, so the code gets stand-ins. ` +
    'Give values with --parameter, or under "handlers" in cdk-safe-queues.yaml.'
  );
}
