import { runDrills } from '../../src/drills';
import { DrillReport } from '../../src/report/drills/report';
import { asComplete } from '../../src/topology/complete';
import { FAULTS } from '../support/faults';
import { withFixes } from '../support/repair';
import { arn, FROM_TOPIC, mapping, queue, REPEAT_ALARM, resource, stackWith } from '../support/sound-stack';
import { topologyFrom } from '../support/topology';

const topologyUnder = (template, { complete }: { complete?: boolean }) =>
  complete ? asComplete(topologyFrom(template)) : topologyFrom(template);

function failuresOf(template, options = {}) {
  const topology = topologyUnder(template, options);
  const report = new DrillReport(topology, runDrills(topology, options), { objectives: options });
  const failed = report.results.filter(({ verdict }) => verdict === 'fail');
  return failed.map((result) => ({ ...result, cures: report.curesOf(result) }));
}

/** Repairs each failure alone, and gives what its drill then says. It leaves out repairs that take a person. */
function afterRepairs(template, options = {}) {
  return failuresOf(template, options).flatMap(({ drill, queue: { id }, cures }) => {
    const mended = withFixes(template, cures, options);
    if (!mended) return [];
    const topology = topologyUnder(mended, options);
    const queues = topology.all('queue').filter((each) => each.id === id);
    const [{ verdict, summary }] = runDrills(topology, { ...options, queues, drills: [drill] });
    return verdict === 'fail' ? `${drill}, with [${cures.map(({ rule }) => rule)}]: ${summary}` : 'cured';
  });
}

const namesOf = ({ cures }) => cures.map(({ rule, part }) => `${rule} ${part.logicalId}`).sort();

/** Here the repair is right, but brings about a thin margin that no finding could have named before. */
const TAKE_TWO_STEPS = ['a batch of 11 without a window', '900 receives of 20 minutes'];

test.each(FAULTS.filter(({ name }) => !TAKE_TWO_STEPS.includes(name)))(
  'every drill that $name fails names cures, and they work ($rule)',
  ({ template }) => {
    const complete = { complete: true };
    expect(
      failuresOf(template, complete)
        .filter(({ cures }) => cures.length === 0)
        .map(({ summary }) => summary),
    ).toEqual([]);
    expect(afterRepairs(template, complete).filter((outcome) => outcome !== 'cured')).toEqual([]);
  },
);

describe.each([
  ['our defaults', {}],
  ['a quick page and a long ride', { pageWithin: 1200, rideOut: 7200 }],
])('under %s', (_name, objectives) => {
  test.each([
    [false, 30, undefined],
    [false, 30, 3],
    [false, 120, 200],
    [false, 720, 5],
    [false, 5400, 5],
    [true, 120, 1],
    [true, 1800, 10],
  ])('a queue without alarms is cured in one step (FIFO %s, %i s, %s receives)', (fifo, visibility, receives) => {
    const type = fifo ? { FifoQueue: true } : {};
    const RedrivePolicy = receives && { deadLetterTargetArn: arn('Parked'), maxReceiveCount: receives };
    const template = stackWith({
      Jobs: resource('SQS::Queue', { ...type, VisibilityTimeout: visibility, RedrivePolicy }),
      Parked: receives && resource('SQS::Queue', type),
      ParkedPolicy: undefined,
      JobsAge: undefined,
      ParkedDepth: undefined,
    });

    expect(afterRepairs(template, { ...objectives, drills: ['poison', 'outage'] })).toEqual(['cured', 'cured']);
  });
});

test('a drill names only what bears on it', () => {
  const failures = failuresOf(
    stackWith(REPEAT_ALARM, FROM_TOPIC, {
      'Feed.RedrivePolicy': undefined,
      'Jobs.RedrivePolicy.maxReceiveCount': 5,
      'Jobs.ReceiveMessageWaitTimeSeconds': 0,
      'Jobs.SqsManagedSseEnabled': false,
    }),
  );

  expect(Object.fromEntries(failures.map((failure) => [failure.drill, namesOf(failure)]))).toEqual({
    delivery: ['no-delivery-dlq Feed'],
    outage: ['retries-too-brief Jobs'],
  });
});

test("an outage that loses what it has parked names the dead-letter queue's retention", () => {
  const template = stackWith(REPEAT_ALARM, { 'Parked.MessageRetentionPeriod': 60 });

  const [outage] = failuresOf(template, { drills: ['outage'] });

  expect(namesOf(outage)).toContain('dlq-retention-short Parked');
});

test('an outage that pages nobody names a short retention too, which would end it in a loss', () => {
  const template = stackWith(REPEAT_ALARM, {
    JobsAge: undefined,
    ParkedDepth: undefined,
    ParkedGrowth: undefined,
    'Jobs.MessageRetentionPeriod': 72_000,
  });

  const [outage] = failuresOf(template, { drills: ['outage'] });

  expect(namesOf(outage)).toContain('retention-short Jobs');
});

test('a fault that stops all processing is a cure of the poison drill too, unlike a lesser fault of delivery', () => {
  const template = stackWith(REPEAT_ALARM, FROM_TOPIC, {
    'Feed.RedrivePolicy': undefined,
    'Runner.ReservedConcurrentExecutions': 0,
  });

  expect(failuresOf(template, { drills: ['poison'] }).map(namesOf)).toEqual([['reserved-concurrency-zero Runner']]);
});

test('two mappings of one function that have the same fault each cure their own queue', () => {
  const template = stackWith(REPEAT_ALARM, {
    Other: queue({ VisibilityTimeout: 120, RedrivePolicy: { deadLetterTargetArn: arn('Parked'), maxReceiveCount: 3 } }),
    OtherTrigger: mapping('Other', 'Runner', { FunctionResponseTypes: undefined }),
    'Trigger.FunctionResponseTypes': undefined,
    'RunnerRole.Policies.0.PolicyDocument.Statement.0.Resource': '*',
  });

  expect(failuresOf(template, { drills: ['poison'] }).map(namesOf)).toEqual([
    ['no-partial-batch-response Trigger'],
    ['no-partial-batch-response OtherTrigger'],
  ]);
});

/** A second queue with the same DLQ and the same function. */
const neighbour = ({ VisibilityTimeout, maxReceiveCount }) => ({
  Other: queue({ VisibilityTimeout, RedrivePolicy: { deadLetterTargetArn: arn('Parked'), maxReceiveCount } }),
  OtherTrigger: mapping('Other', 'Runner'),
  'RunnerRole.Policies.0.PolicyDocument.Statement.0.Resource': '*',
});

test("a queue is not given its neighbour's cures, although they share a DLQ and a function", () => {
  const template = stackWith(REPEAT_ALARM, {
    'JobsAge.Threshold': 28_800,
    ...neighbour({ VisibilityTimeout: 120, maxReceiveCount: 3 }),
  });

  const ofJobs = failuresOf(template).filter((failure) => failure.queue.logicalId === 'Jobs');

  expect(ofJobs.map(namesOf)).toEqual([['pages-late JobsAge']]);
});

test("a neighbour's thin margin is no cure, although its finding names the function that they share", () => {
  const template = stackWith(REPEAT_ALARM, {
    'Jobs.RedrivePolicy.maxReceiveCount': 5,
    ...neighbour({ VisibilityTimeout: 30, maxReceiveCount: 5 }),
  });

  const ofJobs = failuresOf(template, { drills: ['outage'] }).filter((failure) => failure.queue.logicalId === 'Jobs');

  expect(ofJobs.map(namesOf)).toEqual([['retries-too-brief Jobs']]);
});
