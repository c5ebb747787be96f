import { project } from '../repair/project';
import { cli } from '../support/cli';
import { ref, resource, stackWith } from '../support/sound-stack';

function templateWith(changes: object) {
  const Parameters = { Hidden: { Type: 'String', NoEcho: true } };
  return project({ 'app.json': { Parameters, ...stackWith(changes) } }).path();
}

const given = (value: string) => ['--parameter', `Hidden=${value}`];
const IN_ENVIRONMENT = { 'Runner.Environment': { Variables: { TOKEN: ref('Hidden') } } };

test.each(['a', 's', 'true', 'Jobs', 'queue'])('the value %s of a variable leaves sentences alone', async (value) => {
  const faults = { 'Jobs.VisibilityTimeout': 30, 'Trigger.Enabled': false, ParkedDepth: undefined };

  const { stdout } = await cli('check', templateWith({ ...IN_ENVIRONMENT, ...faults }), ...given(value));

  expect(stdout).toContain('The visibility timeout of Jobs is 30 s, but Runner has a 20 s timeout');
  expect(stdout).not.toContain('****');
});

test('a switch leaves the advice alone', async () => {
  const { stdout } = await cli(
    'check',
    templateWith({ 'Trigger.Enabled': false, 'Jobs.SqsManagedSseEnabled': ref('Hidden') }),
    ...given('true'),
  );

  expect(stdout).toContain('Set Enabled to true.');
});

test('a value is masked inside a longer name', async () => {
  const template = templateWith({ 'Jobs.QueueName': { 'Fn::Sub': 'my ${Hidden}jobs' } });

  expect((await cli('check', template, ...given('hush4711'))).stdout).toContain('"my ****jobs"');
});

describe('the ARN of a queue outside the templates', () => {
  const ARN = given('arn:aws:sqs:us-east-1:111122223333:hush4711');
  const Outside = resource('Lambda::EventSourceMapping', {
    EventSourceArn: ref('Hidden'),
    FunctionName: ref('Runner'),
  });

  test.each(['text', 'json', 'markdown', 'junit', 'html'])('is not in what drill leaves out, as %s', async (format) => {
    const { stdout } = await cli('drill', templateWith({ Outside }), ...ARN, '--drill', 'delivery', '--format', format);

    expect(stdout).toContain('is not in these templates');
    expect(stdout).not.toContain('hush');
  });
});

test('the address of a nested stack is not in what diff has not compared', async () => {
  const Nested = resource('CloudFormation::Stack', {
    TemplateURL: { 'Fn::Sub': 'https://${Hidden}.example.com/a.json' },
  });

  const { stdout } = await cli('diff', templateWith({}), templateWith({ Nested }), ...given('hush4711'), '--no-drills');

  expect(stdout).toContain('Not compared');
  expect(stdout).not.toContain('hush');
});

test("the HTML report keeps its verdicts when a value is one of the report's own words", async () => {
  const template = templateWith(IN_ENVIRONMENT);

  const { stdout } = await cli('drill', template, ...given('warning'), '--drill', 'poison', '--format', 'html');

  expect(stdout).toContain('"verdict":"warning"');
});
