import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { App, aws_lambda_event_sources as sources, aws_sqs as sqs, Stack, Stage } from 'aws-cdk-lib';
import { Inbox } from '../fixes/advised-app';
import { cli } from '../support/cli';
import { newFunction } from '../support/stacks';

const HINT = 'CDK_DEBUG=true npx cdk synth';
let project: string;
let out: string;

beforeEach(() => {
  project = mkdtempSync(join(tmpdir(), 'source-lines-'));
  out = join(project, 'cdk.out');
  mkdirSync(join(project, 'lib'));
  writeFileSync(join(project, 'lib/shop (eu).ts'), '');
});
afterEach(() => rmSync(project, { recursive: true }));

/** @param trace What a recent CDK would record for the queue. */
function synth({ trace = undefined as string[] | undefined, props = {}, inStage = false } = {}) {
  const app = new App({ outdir: out, ...props });
  const stack = new Stack(inStage ? new Stage(app, 'Prod') : app, 'Shop');
  const queue = new sqs.Queue(stack, 'Orders');
  newFunction(stack, 'Worker').addEventSource(new sources.SqsEventSource(queue));
  if (inStage) new Inbox(stack, 'Inbox');
  if (trace) queue.node.defaultChild!.node.addMetadata('aws:cdk:creationStack', trace);
  app.synth();
}

async function noDlq(path = out) {
  const { findings } = JSON.parse((await cli('check', path, '--format', 'json')).stdout);
  return findings.find(({ rule, resource }) => rule === 'no-dlq' && resource.startsWith('Orders'));
}

test('the line that this CDK records under CDK_DEBUG is the one that creates the queue', async () => {
  process.env.CDK_DEBUG = 'true';
  try {
    synth();
  } finally {
    delete process.env.CDK_DEBUG;
  }
  const { source, file } = await noDlq();
  expect(source.file).toBe('test/cli/source-lines.test.ts');
  expect(source.line).toBeGreaterThan(0);
  expect(file).toMatch(/Shop.template.json$/);
  expect((await cli('check', out)).stdout).not.toContain(HINT);
});

test.each([
  ['in another checkout', 'new Shop (/build/7/lib/shop (eu).ts:12:5)'],
  ['on Windows', String.raw`new Shop (C:\build\lib\shop (eu).ts:12:5)`],
  ['as an ES module', 'new Shop (file:///build/lib/shop%20(eu).ts:12:5)'],
  ['with no column, as from Python', '__init__ (/build/lib/shop (eu).ts:12)'],
])('an app that was built %s is found in the project', async (_, frame) => {
  const library = `new Queue (${require.resolve('constructs')}:1:1)`;
  synth({ trace: ['...new Queue2 in aws-cdk-lib...', library, frame, '...node internals...'] });
  expect((await noDlq()).source).toMatchObject({ file: relative('.', join(project, 'lib/shop (eu).ts')), line: 12 });
});

test('a resource whose trace ends inside a library takes the line of the resource above it', async () => {
  const app = new App({ outdir: out });
  const outer = new sqs.Queue(new Stack(app, 'Shop'), 'Orders');
  const inner = new sqs.Queue(outer, 'Overflow');
  const record = (queue, frame) => queue.node.defaultChild.node.addMetadata('aws:cdk:creationStack', [frame]);
  record(outer, `new Shop (${project}/lib/shop (eu).ts:12:5)`);
  record(inner, '(no user code in 10 frames, use --stack-trace-limit to capture more)');
  app.synth();

  const { findings } = JSON.parse((await cli('check', out, '--format', 'json')).stdout);
  const ofInner = findings.find(({ constructPath }) => constructPath === 'Shop/Orders/Overflow/Resource');
  expect(ofInner.source).toMatchObject({ line: 12 });
});

test('text, SARIF, JUnit and Markdown point at the line', async () => {
  synth({ trace: [`new Shop (${project}/lib/shop (eu).ts:12:5)`] });
  expect((await cli('check', out)).stdout).toContain('lib/shop (eu).ts:12\n');
  expect((await cli('check', out, '--format', 'junit')).stdout).toContain('shop (eu).ts" line="12"');
  const { results } = JSON.parse((await cli('check', out, '--format', 'sarif')).stdout).runs[0];
  expect(results.find(({ ruleId }) => ruleId === 'no-dlq').locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: expect.stringMatching(/lib\/shop%20\(eu\).ts$/) },
    region: { startLine: 12 },
  });
  const { stdout } = await cli('drill', out, '--drill', 'poison', '--format', 'markdown');
  expect(stdout).toMatch(/set `deadLetterQueue: .*`.*lib\/shop \(eu\).ts:12/);
});

test('without a trace, the text says once how to get one, and what adoption cures', async () => {
  synth();
  const { stdout } = await cli('check', out);
  expect(stdout.split(HINT)).toHaveLength(2);
  expect(stdout).toMatch(/One change cures \d findings of Orders: no-dlq, /);
  expect(await noDlq()).toMatchObject({ curedByAdoption: true });
});

test("the stacks of a stage are looked up in the app's tree", async () => {
  synth({ inStage: true });
  expect((await cli('check', join(out, 'assembly-Prod'))).stdout).toContain('which the Inbox Inbox creates');
});

test('a tree that CDK has split over several files is followed', async () => {
  synth({ inStage: true, props: { context: { '@aws-cdk/core.TreeMetadata:maxNodes': 8 } } });
  expect(readdirSync(out)).toContain('trees-1.json');
  expect((await cli('check', out)).stdout).toContain('which the Inbox Inbox creates');
});

test.each([
  ['no tree', () => rmSync(join(out, 'tree.json'))],
  ['a broken tree', () => writeFileSync(join(out, 'tree.json'), '{"tree":')],
])('an assembly with %s still gets the props of an L2', async (_, damage) => {
  synth();
  damage();
  expect((await noDlq()).fix).toContain('On the sqs.Queue Orders, set `deadLetterQueue: ');
});

test.each([true, false])('so does a template alone (with construct paths: %s)', async (withPaths) => {
  synth({ props: { context: { 'aws:cdk:enable-path-metadata': withPaths } } });
  const file = join(project, 'shop.json');
  writeFileSync(file, readFileSync(join(out, 'Shop.template.json')));
  expect((await noDlq(file)).fix).toContain('On the sqs.Queue Orders, set `deadLetterQueue: ');
  expect((await cli('check', file)).stdout).toContain('On the SqsEventSource of Worker, set');
});
