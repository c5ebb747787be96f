import { LAMBDA } from '../../aws/limits';
import { and, Value } from '../../aws/unknown';
import { sumOf } from '../../common/sum';
import { Assignment, Dialect, SetFix } from '../../fixes';
import { coexist, LambdaFunction, Mapping } from '../../topology';
import { known } from '../../topology/fault';
import { activeMappingsOf } from '../../topology/queue-use';
import { hasAmpleReservation } from '../../topology/reservations';
import { defineRule } from '../rule';

export const concurrencyAboveReserved = defineRule({
  id: 'concurrency-above-reserved',
  severity: 'error',
  impact: 'lost',
  drill: 'burst',
  summary: "Lambda can poll faster than the function's reserved concurrency allows",
  explanation:
    'In a burst, throttles dead-letter healthy messages. The MaximumConcurrency of all its event source mappings ' +
    'must fit within the reservation. This is a warning without a dead-letter queue, or with 100 reserved for each ' +
    'mapping.',
  on: ['function'],
  *judge(fn, topology) {
    const mappings = activeMappingsOf(fn, topology);
    if (mappings.length === 0) return;
    const reserved = known(fn.reservedConcurrency);
    if (!reserved) return;
    const total = sumOf(mappings, (mapping) => capOf(mapping) ?? LAMBDA.mappingConcurrency);
    if (total <= reserved) return;
    const eachFitsAlone = mappings.every((mapping) => (capOf(mapping) ?? Infinity) <= reserved);
    if (eachFitsAlone) known(areCreatedTogether(mappings));

    const uncapped = mappings.find((mapping) => capOf(mapping) === undefined);
    const part = uncapped ?? mappings[0];
    const allow = mappings.length > 1 ? `The ${mappings.length} mappings together allow` : 'The mapping allows';
    const cause = (dialect: Dialect): string =>
      uncapped
        ? `The mapping has no ${dialect.nameOf('mapping.maximumConcurrency')}`
        : `${allow} a maximum concurrency of ${total}`;
    const queues = mappings.map(({ queueArn }) => topology.find('queue', queueArn));
    const mayPark = queues.some((queue) => queue?.redrive !== undefined);
    const harm = mayPark ? 'use up receives and healthy messages are dead-lettered or delayed' : 'delay messages';
    yield {
      part,
      severity: mayPark && !hasAmpleReservation(fn, topology) ? 'error' : 'warning',
      impact: mayPark ? 'lost' : 'margin',
      setting: part.provisionedPollers ? 'mapping.maximumPollers' : 'mapping.maximumConcurrency',
      related: [fn, ...mappings, ...queues],
      reason: (dialect) =>
        `${cause(dialect)}, but ${fn.label} has a reserved concurrency of ${reserved}. ` +
        `In a burst, throttles ${harm}.`,
      fix: equalShares(fn, mappings, reserved),
    };
  },
});

/** The most invocations that the mapping runs at once. Undefined when it sets no limit. */
function capOf(mapping: Mapping): number | undefined {
  const pollers = known(mapping.provisionedPollers);
  return pollers ? pollers.max * LAMBDA.invokesPerProvisionedPoller : known(mapping.maximumConcurrency);
}

/** Unknown when the mappings have conditions that may exclude each other. */
function areCreatedTogether(mappings: readonly Mapping[]): Value<boolean> {
  const optional = mappings.filter(({ conditional }) => conditional);
  return and(...optional.map((mapping) => coexist(optional[0], mapping)));
}

/** Gives each mapping an equal share, and raises the reservation where a share would be less than Lambda allows. */
function equalShares(fn: LambdaFunction, mappings: readonly Mapping[], reserved: number): SetFix {
  const provisioned = mappings.filter(({ provisionedPollers }) => provisionedPollers);
  const onDemand = mappings.filter(({ provisionedPollers }) => !provisionedPollers);
  const least =
    provisioned.length > 0
      ? LAMBDA.maximumPollers.min * LAMBDA.invokesPerProvisionedPoller
      : LAMBDA.maximumConcurrency.min;
  const fairShare = Math.floor(reserved / mappings.length);
  const share = Math.max(least, Math.min(fairShare, LAMBDA.maximumConcurrency.max));
  const pollers = Math.floor(share / LAMBDA.invokesPerProvisionedPoller);
  const startHigher = provisioned.filter(({ provisionedPollers }) => known(provisionedPollers)!.min > pollers);
  const caps = [
    ...onDemand.map((part): Assignment => ({ part, setting: 'mapping.maximumConcurrency', value: share })),
    ...startHigher.map((part): Assignment => ({ part, setting: 'mapping.minimumPollers', value: pollers })),
    ...provisioned.map((part): Assignment => ({ part, setting: 'mapping.maximumPollers', value: pollers })),
  ];
  if (fairShare >= least) return { kind: 'set', goal: 'share-reservation', assignments: caps };
  const raise: Assignment = { part: fn, setting: 'function.reservedConcurrency', value: least * mappings.length };
  return { kind: 'set', goal: 'raise-reservation', assignments: [raise, ...caps] };
}
