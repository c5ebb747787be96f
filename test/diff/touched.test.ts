import { Pairing } from '../../src/diff/pairing';
import { touchedQueues } from '../../src/diff/touched';
import { runDrills } from '../../src/drills';
import * as inputs from '../../src/drills/inputs';
import { FAULTS, SOUND } from '../support/faults';
import { queue, stackWith } from '../support/sound-stack';
import { topologyFrom } from '../support/topology';

const touchedBy = (before, after) => touchedQueues(new Pairing(before, after)).after.map(({ logicalId }) => logicalId);

test('only the queues that a change reaches are drilled', () => {
  const withChores = (...changes) => topologyFrom(stackWith({ Chores: queue() }, ...changes));

  expect(touchedBy(withChores(), withChores())).toEqual([]);
  expect(touchedBy(withChores(), withChores({ 'OnCall.Subscription': undefined }))).toEqual(['Jobs']);
  expect(touchedBy(withChores(), withChores({ 'Chores.DelaySeconds': 5 }))).toEqual(['Chores']);
});

/** A queue's inputs depend on its own stack alone, and would otherwise be worked out again for every other stack. */
function rememberDrillInputs() {
  const { drillInputsOf } = inputs;
  const known = new Map();
  jest.spyOn(inputs, 'drillInputsOf').mockImplementation((drilled, topology) => {
    if (!known.has(drilled)) known.set(drilled, drillInputsOf(drilled, topology));
    return known.get(drilled);
  });
}

test('between any two stacks, a queue that is left out has the same results in both', () => {
  rememberDrillInputs();
  const topologies = [...SOUND, ...FAULTS].map(({ template }) => topologyFrom(template));
  const accounts = new Map();
  const accountOf = (topology) => {
    const told =
      accounts.get(topology) ??
      runDrills(topology)
        .filter((result) => result.queue.logicalId === 'Jobs')
        .map(({ summary, figures }) => [summary, figures]);
    accounts.set(topology, told);
    return told;
  };
  const pairs = topologies.flatMap((before, index) => topologies.slice(index + 1).map((after) => [before, after]));
  const leftOut = pairs.filter(
    ([before, after]) => !touchedBy(before, after).includes('Jobs') && !touchedBy(after, before).includes('Jobs'),
  );

  expect(leftOut.length).toBeGreaterThan(0);
  for (const [before, after] of leftOut) expect(accountOf(after)).toEqual(accountOf(before));
});
