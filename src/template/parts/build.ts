import { Catalog, Entry } from './catalog';
import { ReadContext, Readers } from './context';
import { declaredResources } from './declared';
import { declaredExports } from './declared/exports';
import { givenSecretsIn } from './declared/no-echo';
import { withDeployedNames } from './deployed-names';
import { FunctionPolicies } from './function-policies';
import { findGaps } from './gaps';
import { findHandovers } from './handovers';
import { Mentions } from './mentions';
import { mistakesIn } from './mistakes';
import { Names } from './names';
import { PartFactory } from './part-factory';
import { Permissions } from './permissions';
import { withPolicySetters } from './policy-setters';
import { own } from '../values';
import { API_GATEWAY_READERS } from './readers/api-gateway';
import { APPSYNC_READERS } from './readers/appsync';
import { BUCKET_READERS } from './readers/buckets';
import { EVENTBRIDGE_READERS } from './readers/eventbridge';
import { FUNCTION_READERS } from './readers/functions';
import { IOT_READERS } from './readers/iot';
import { MAPPING_READERS } from './readers/mappings';
import { PIPE_READERS } from './readers/pipes';
import { POLICY_READERS } from './readers/policies';
import { QUEUE_READERS } from './readers/queues';
import { SCALING_READERS } from './readers/scaling';
import { STATE_MACHINE_READERS } from './readers/state-machines';
import { TOPIC_READERS } from './readers/topics';
import { findWorkers } from './workers';
import { once } from '../../common/once';
import { AnyPart, Topology } from '../../topology';
import { Declared } from '../../topology/declared';
import { findCycles } from '../resolve/cycles';
import { Resolution } from '../resolve/resolve';
import { ALARM_READERS } from './readers/alarms';
import { Switches } from './switches';

const READERS: Readers = {
  ...QUEUE_READERS,
  ...TOPIC_READERS,
  ...FUNCTION_READERS,
  ...MAPPING_READERS,
  ...EVENTBRIDGE_READERS,
  ...PIPE_READERS,
  ...BUCKET_READERS,
  ...IOT_READERS,
  ...API_GATEWAY_READERS,
  ...APPSYNC_READERS,
  ...STATE_MACHINE_READERS,
  ...POLICY_READERS,
  ...ALARM_READERS,
  ...SCALING_READERS,
};

/** Reads each resolved resource into the parts that it stands for, and adds the workers that the grants imply. */
export function buildTopology(resolution: Resolution, production?: Topology['production']): Topology {
  const { stacks, resources, published } = resolution;
  const partFactory = new PartFactory();
  const catalog = new Catalog(resources, partFactory);
  const context = {
    catalog,
    functionPolicies: new FunctionPolicies(catalog),
    mentions: new Mentions(catalog, published),
    names: new Names(catalog),
    permissions: new Permissions(catalog),
    switches: new Switches(),
  };
  const partsByEntry = new Map(catalog.entries.map((entry) => [entry, partsOf(entry, context)]));
  const handovers = findHandovers(partsByEntry, context);
  const declaredParts = withDeployedNames([...partsByEntry.values()].flat(), catalog);
  const gaps = findGaps(stacks, partFactory, context);
  const declared = new Topology(declaredParts, gaps, [], undefined, handovers);
  const parts = withUniqueNames([...withPolicySetters(declared), ...findWorkers(declared, catalog)]);
  const cycles = stacks.flatMap((stack) =>
    findCycles(stack).map((cycle) => cycle.map((declaration) => partFactory.partOf(stack, declaration))),
  );
  const labels = new Map(catalog.entries.map(({ arn, part }) => [arn, part.label]));
  const asWritten = once((): Declared => ({
    resources: declaredResources(catalog.entries, stacks, parts),
    exports: declaredExports(resolution),
  }));
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded only when a handler calls for it
  const storage = once(() => (require('./storage') as typeof import('./storage')).readStorage(context));
  return new Topology(
    parts,
    gaps,
    cycles,
    labels,
    handovers,
    undefined,
    asWritten,
    storage,
    production,
    givenSecretsIn(stacks, catalog.entries),
  );
}

/** The first part stands for the resource itself, so it carries the resource's mistakes. */
function partsOf(entry: Entry, context: ReadContext): readonly AnyPart[] {
  const parts = own(READERS, entry.type)?.(entry, context) ?? [];
  const mistakes = mistakesIn(entry);
  return mistakes.length === 0 ? parts : parts.map((part, index) => (index === 0 ? { ...part, mistakes } : part));
}

/** A label that several stacks use gets the stack's name before it; any that is still taken gets a number. */
function withUniqueNames(parts: readonly AnyPart[]): AnyPart[] {
  const sharedLabels = labelsOfSeveralStacks(parts);
  const uniqueId = numberRepeats();
  const uniqueLabel = numberRepeats();
  return parts.map((part) => {
    const id = uniqueId(part.id);
    const label = uniqueLabel(sharedLabels.has(part.label) ? `${part.source.stack}/${part.label}` : part.label);
    return id === part.id && label === part.label ? part : { ...part, id, label };
  });
}

function labelsOfSeveralStacks(parts: readonly AnyPart[]): Set<string> {
  const firstStack = new Map<string, string>();
  const shared = new Set<string>();
  for (const { label, source } of parts) {
    if (!firstStack.has(label)) firstStack.set(label, source.stack);
    else if (firstStack.get(label) !== source.stack) shared.add(label);
  }
  return shared;
}

/** A function that returns `Name` the first time that it is given that name, then `Name#2`, and so on. */
function numberRepeats(): (name: string) => string {
  const counts = new Map<string, number>();
  return (name) => {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count === 1 ? name : `${name}#${count}`;
  };
}
