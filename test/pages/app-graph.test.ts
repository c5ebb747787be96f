import { appGraph } from '../../src/pages/graph/app-graph';
import { AppGraph } from '../../src/pages/graph/graph';
import { connectedParts, Surroundings } from '../../src/pages/graph/subgraphs';
import { fleet } from '../report/fixtures';
import * as stacks from '../support/sound-stack';
import { topologyFrom } from '../support/topology';

const { arn, queue, stackWith } = stacks;
const graphOf = (...changes: object[]) => appGraph(topologyFrom(stackWith(...changes)));

function paths({ nodes, lines }: AppGraph) {
  const label = (id: string) => nodes.find((node) => node.id === id)!.label;
  return lines.map(({ from, to, kind, blocked }) => [label(from), kind, label(to), blocked].join(' ').trim());
}

const reachOfAgeAlarm = (...changes: object[]) =>
  graphOf(...changes).nodes.find(({ label }) => label === 'Jobs')!.alarms[0].reaches;

test('a queue leads to its consumer and its dead-letter queue', () => {
  expect(paths(graphOf())).toEqual(expect.arrayContaining(['Jobs polling Runner', 'Jobs redrive Parked']));
});

test.each([
  [
    'rule',
    'Feed',
    stacks.FROM_RULE,
    { 'Feed.Targets': [{ Id: 'a', Arn: arn('Jobs'), DeadLetterConfig: { Arn: arn('Lost') } }] },
  ],
  [
    'schedule',
    'Feed',
    stacks.FROM_SCHEDULE,
    { 'Feed.Target': { Arn: arn('Jobs'), RoleArn: arn('FeedRole'), DeadLetterConfig: { Arn: arn('Lost') } } },
  ],
  ['subscription', 'News', stacks.FROM_TOPIC, { 'Feed.RedrivePolicy': { deadLetterTargetArn: arn('Lost') } }],
])("a %s's dead-letter queue hangs on the producer, which may not write to it", (_, label, producer, deadLetters) => {
  const intoLost = paths(graphOf(producer, { Lost: queue() }, deadLetters)).filter((path) => path.includes('Lost'));
  expect(intoLost).toEqual([`${label} undeliverable Lost denied`]);
});

test('a rule hangs on its bus, a function that may send on its target, and a pipe is one box', () => {
  expect(paths(graphOf(stacks.FROM_RULE))).toEqual(
    expect.arrayContaining(['default delivery Feed', 'Feed delivery Jobs']),
  );
  expect(paths(graphOf(stacks.FROM_FUNCTION))).toContain('Feed sending Jobs');
  const piped = graphOf(stacks.PIPED);
  const [pipe, ...others] = piped.nodes.filter(({ kind }) => kind === 'pipe');
  expect(others).toEqual([]);
  expect(piped.lines.filter(({ from, to }) => from === pipe.id || to === pipe.id)).toHaveLength(2);
});

test('a mapping that is disabled is drawn as off', () => {
  expect(paths(graphOf({ 'Trigger.Enabled': false }))).toContain('Jobs polling Runner off');
});

test('an alarm says whether anyone hears of it', () => {
  expect(reachOfAgeAlarm()).toBe('someone');
  expect(reachOfAgeAlarm({ 'JobsAge.AlarmActions': undefined })).toBe('nobody');
  expect(reachOfAgeAlarm({ 'JobsAge.ActionsEnabled': false })).toBe('nobody');
  expect(reachOfAgeAlarm({ 'OnCall.Subscription': undefined })).toBe('nobody');
  expect(reachOfAgeAlarm({ 'OnCall.KmsMasterKeyId': 'alias/aws/sns' })).toBe('nobody');
  expect(reachOfAgeAlarm({ 'JobsAge.AlarmActions': ['arn:aws:sns:us-east-1:111122223333:ops'] })).toBe('unknown');
});

test('the parts of an app hold each node and line once, and the surroundings of a queue leave out the others', () => {
  const graph = appGraph(topologyFrom(fleet(3)));
  const parts = connectedParts(graph);
  expect(parts.flatMap(({ nodes }) => nodes)).toHaveLength(graph.nodes.length);
  expect(parts.flatMap(({ lines }) => lines)).toHaveLength(graph.lines.length);
  const { id } = graph.nodes.find(({ label }) => label === 'Service2')!;
  expect(paths(new Surroundings(graph).of(id))).toEqual(['Service2 polling Handler', 'Service2 redrive Service2Dead']);
});

test('two queues with the same name each have a node, so no line is left without an end', () => {
  const twin = queue({ QueueName: 'jobs', RedrivePolicy: { deadLetterTargetArn: arn('Parked'), maxReceiveCount: 3 } });
  expect(paths(graphOf({ 'Jobs.QueueName': 'jobs', Twin: twin }))).toEqual(
    expect.arrayContaining(['Jobs redrive Parked', 'Twin redrive Parked']),
  );
});
