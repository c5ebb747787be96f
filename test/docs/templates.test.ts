import { join } from 'node:path';
import { cli } from '../support/cli';
import { topologyFrom } from '../support/topology';
import { folderOf } from '../template/support';

test('a queue carries its waiver and its processing time', () => {
  const [queue] = topologyFrom(`
Resources:
  Thumbnails:
    Type: AWS::SQS::Queue
    Metadata:
      cdk-safe-queues:
        processingTimeSeconds: 40
        waivers:
          - rule: no-dlq
            reason: A lost thumbnail is made again on the next view.
`).all('queue');
  expect(queue).toMatchObject({ metadata: { processingTimeSeconds: 40 }, waivers: [{ rule: 'no-dlq' }] });
});

describe('--parameter and --region', () => {
  const file = join(
    folderOf({
      'template.yaml': `Parameters: { Env: { Type: String } }
Mappings: { Delay: { prod: { eu-west-1: 901 }, dev: { eu-west-1: 0 } } }
Resources:
  Q: { Type: AWS::SQS::Queue, Properties: { DelaySeconds: !FindInMap [Delay, !Ref Env, !Ref 'AWS::Region'] } }`,
    }),
    'template.yaml',
  );

  test('decide the values that are checked', async () => {
    expect((await cli('check', file, '--parameter', 'Env=dev')).stdout).not.toContain('901');
    expect((await cli('check', file, '--parameter', 'Env=prod', '--region', 'eu-west-1')).stdout).toContain('901');
  });

  test.each([
    [['--parameter', 'Evn=prod'], 'no template has a parameter Evn. They have: Env.'],
    [['--parameter', 'Env'], 'NAME=VALUE'],
    [['--region', 'Ireland'], 'such as eu-west-1'],
  ])('%j is bad usage', async (args, message) => {
    expect(await cli('check', file, ...args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
  });
});
