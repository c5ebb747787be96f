import { Deployments } from './deployments';
import { factsFor } from './facts';
import { withProcessingTimes } from './processing-times';
import { Settings } from './settings';
import { nearestTo } from './suggest';
import { describeUnmatched } from './unmatched';
import { isQueueInProduction, mayBeUnseenQueue } from './unseen-queues';
import { InputError } from '../aws/errors';
import { once } from '../common/once';
import { ReadHooks, StackInput } from '../template';
import { Resolution } from '../template/resolve/resolve';
import { partsCalled, Topology } from '../topology';
import { programsCalled } from '../topology/find-by-name';
import { Objectives } from '../topology/objectives';

export interface ApplyOptions<R = unknown> {
  /** Told of each name in the settings that matches nothing. */
  readonly warn: (warning: string) => void;
  /** Whether all that the settings speak of was read. @default false */
  readonly isWholeProject?: (reading: R) => boolean;
  /** Those of the settings, with what the caller was given laid over them. @default those of the settings */
  readonly objectives?: Objectives;
  /** The file that the settings know a template by. @default the one that it was read from */
  readonly fileOf?: (stack: StackInput) => string;
}

/** Has `read` use the settings' parameters, and adds their facts and processing times to what it gives. */
export function applySettings<R extends { readonly topology: Topology }>(
  settings: Settings,
  read: (hooks: ReadHooks) => R,
  options: ApplyOptions<R>,
): R {
  const { warn, objectives = settings.objectives, fileOf = (stack) => stack.document.file } = options;
  const deployments = new Deployments(settings);
  let resolution: Resolution = { stacks: [], resources: [], published: [], imports: [] };
  const reading = read({
    deploymentOf: (stack) => deployments.of(fileOf(stack)),
    onResolved: (resolved) => (resolution = resolved),
  });

  const { topology } = reading;
  for (const warning of deployments.warningsFor(resolution.stacks)) warn(warning);
  const queues = topology.all('queue');
  const labels = queues.map(({ label }) => label);
  for (const name of settings.queueNames.filter(({ text }) => partsCalled(text, queues).length === 0)) {
    if (isQueueInProduction(name.text, topology)) continue;
    const problem = describeUnmatched(name, 'queue is called', labels);
    const isMisspelt = nearestTo(name.text, labels) !== undefined && !mayBeUnseenQueue(name.text, resolution, topology);
    if (isMisspelt && options.isWholeProject?.(reading)) throw new InputError(problem);
    warn(problem);
  }
  const programs = [...topology.all('function'), ...topology.all('worker')];
  for (const { name } of settings.handlers.filter((each) => programsCalled(each.name.text, programs).length === 0)) {
    warn(
      describeUnmatched(
        name,
        'function or worker is called',
        programs.map(({ label }) => label),
      ),
    );
  }
  const given = { givenParameters: settings.ssmParameters, givenSecrets: settings.secrets };
  const storage = once(() => ({ ...topology.storage(), ...given }));
  // Production is resolved later, just before it is changed, and has no warnings of its own.
  const withSettings = topology.withChanges((each) => ({
    parts: withProcessingTimes(each, objectives),
    facts: factsFor(settings.outside, resolution, each, each === topology ? warn : () => {}),
    storage,
  }));
  return { ...reading, topology: withSettings };
}
