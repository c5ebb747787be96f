import { join } from 'node:path';
import { defaultBody } from '../../src/own-code/drills/default-body';
import { readSamplesFile } from '../../src/own-code/drills/samples-file';
import { project } from '../runtimes/project';
import { arn, ref, resource, stackWith } from '../support/sound-stack';
import { topologyFrom } from '../support/topology';

const bodiesIn = (samples: string) =>
  readSamplesFile(join(project({ samples }), 'samples')).messages!.map(({ body }) => body);

test.each([
  ['a body on each line', '{"a":1}\n\n{"a":{{n}}}\n', ['{"a":1}', '{"a":{{n}}}']],
  ['the same from Windows', '\uFEFF{"a":1}\r\n{"a":2}\r\n', ['{"a":1}', '{"a":2}']],
  ['lines of text', 'one\r{{n}} two', ['one', '{{n}} two']],
  ['one JSON body with a number to fill in', '{\n  "a": {{n}}\n}', ['{\n  "a": {{n}}\n}']],
  ['one JSON body', '{\n  "a": 1\n}\n', ['{\n  "a": 1\n}']],
  ['a JSON list', '[{ "a": 1 }, "plain text"]', ['{"a":1}', 'plain text']],
  ["Lambda's event", '{"Records":[{"body":"one"},{"body":"two"}]}', ['one', 'two']],
  ["S3's event, which is a body", '{"Records":[{"s3":{}}]}', ['{"Records":[{"s3":{}}]}']],
  ['an export', '\uFEFF{"version":1,"body":"one"}\r\n{"version":1,"body":"two"}\r\n', ['one', 'two']],
])('a file of samples may be %s', (_, text, bodies) => {
  expect(bodiesIn(text)).toEqual(bodies);
});

test.each([
  ['', 'holds no message'],
  ['{\n  "a": 1,\n}', 'is not valid JSON'],
  ['{"a":1}\n# a comment\n', 'samples:2: this line is not valid JSON'],
  ['[{"a":{{n}}}]', 'Put one body on each line'],
  ['{"version":1,"body":"one"}\n{"version":1}\n', 'samples:2:'],
])('the file %j is refused', (text, problem) => {
  expect(() => bodiesIn(text)).toThrow(problem);
});

describe('the default sample', () => {
  const bodyUnder = (changes: object) => {
    const topology = topologyFrom(stackWith(changes));
    return JSON.parse(defaultBody(topology.all('queue')[0], topology, 7));
  };
  const subscribed = (RawMessageDelivery: boolean) => ({
    Events: resource('SNS::Topic'),
    Feed: resource('SNS::Subscription', {
      TopicArn: ref('Events'),
      Protocol: 'sqs',
      Endpoint: arn('Jobs'),
      RawMessageDelivery,
    }),
  });

  test.each([true, false])('is what a bucket sends to the topic, with raw delivery %s', (isRaw) => {
    const TopicConfigurations = [{ Event: 's3:ObjectCreated:*', Topic: ref('Events') }];
    const Uploads = resource('S3::Bucket', { NotificationConfiguration: { TopicConfigurations } });
    const body = bodyUnder({ ...subscribed(isRaw), Uploads });
    expect((isRaw ? body : JSON.parse(body.Message)).Records[0].s3.object.key).toBe('sample-7');
  });

  test("is in SNS's envelope, unless delivery is raw", () => {
    expect(bodyUnder(subscribed(false))).toMatchObject({ Type: 'Notification', Message: '{"id":"sample-7"}' });
    expect(bodyUnder(subscribed(true))).toEqual({ id: 'sample-7' });
  });

  test("is a bucket's notification of a key that passes its filter", () => {
    const Filter = { S3Key: { Rules: [{ Name: 'suffix', Value: '.csv' }] } };
    const QueueConfigurations = [{ Event: 's3:ObjectCreated:*', Queue: arn('Jobs'), Filter }];
    const Uploads = resource('S3::Bucket', { NotificationConfiguration: { QueueConfigurations } });
    expect(bodyUnder({ Uploads })).toMatchObject({ Records: [{ s3: { object: { key: 'sample-7.csv' } } }] });
  });

  test("is the detail of a rule's event", () => {
    const Feed = resource('Events::Rule', {
      EventPattern: { source: ['shop'] },
      Targets: [{ Id: 'jobs', Arn: arn('Jobs') }],
    });
    expect(bodyUnder({ Feed })).toMatchObject({ source: 'shop', detail: { id: 'sample-7' } });
  });
});
