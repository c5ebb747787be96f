import { CloudWatch, InvalidParameterCombinationException } from '@aws-sdk/client-cloudwatch';
// eslint-disable-next-line import/no-extraneous-dependencies -- it must be the copy that the client uses
import { AwsJson1_0Protocol, AwsQueryProtocol, AwsSmithyRpcV2CborProtocol } from '@aws-sdk/core/protocols';
import { app } from './app';
import { embeddedMetricsIn } from '../../src/aws/cloudwatch/embedded-metrics';

const policies = [{ CloudWatchPutMetricPolicy: {} }];
const Dimensions = [{ Name: 'Shop', Value: 'north' }];
const DECLINED = { MetricName: 'Declined', Dimensions, Unit: 'Count' as const, Value: 2.5 };
const put = (MetricData: object[], config = {}) =>
  new CloudWatch(config).putMetricData({ Namespace: 'Payments', MetricData: MetricData as any });

describe.each([
  ['JSON', AwsJson1_0Protocol],
  ['query', AwsQueryProtocol],
  ['CBOR', AwsSmithyRpcV2CborProtocol],
])('in the %s protocol', (_, protocol) => {
  test('a datum is recorded, also from a request so large that it is compressed', async () => {
    const { aws, asWork } = app({ policies });
    await asWork(() => put(Array(300).fill({ ...DECLINED, Timestamp: new Date() }), { protocol }));
    expect(aws.metrics).toHaveLength(300);
    expect(aws.metrics[0]).toEqual({
      namespace: 'Payments',
      name: 'Declined',
      dimensions: { Shop: 'north' },
      unit: 'Count',
      value: 2.5,
      count: 1,
      at: 0,
    });
  });

  test('an invalid datum gets the error of the API model', async () => {
    const error = await app({ policies }).asWork(() => put([{ MetricName: 'Declined' }], { protocol }));
    expect(error).toBeInstanceOf(InvalidParameterCombinationException);
  });

  test('a role without the grant is denied', async () => {
    const error = await app({}).asWork(() => put([DECLINED], { protocol }));
    expect([error.name, error.$metadata.httpStatusCode]).toEqual(['AccessDenied', 403]);
  });
});

test.each([
  ['its own dimensions', { ...DECLINED, Value: undefined, Values: [1, 2], Counts: [3, 1] }, 'ALARM'],
  ['too little', DECLINED, 'OK'],
  ['other dimensions', { ...DECLINED, Value: 9, Dimensions: [] }, 'INSUFFICIENT_DATA'],
])("the template's alarm, given %s, is in the right state", async (_, datum, state) => {
  const Properties = {
    Namespace: 'Payments',
    MetricName: 'Declined',
    Dimensions,
    Statistic: 'Sum',
    Period: 60,
    EvaluationPeriods: 1,
    Threshold: 5,
    ComparisonOperator: 'GreaterThanOrEqualToThreshold',
  };
  const { aws, asWork } = app({ policies, resources: { Many: { Type: 'AWS::CloudWatch::Alarm', Properties } } });
  expect(aws.notChecked.map(({ resource }) => resource)).toEqual(['Many']);
  await asWork(() => put([datum]));
  await aws.advance(61);
  expect([aws.alarm('Many').state, aws.notChecked]).toEqual([state, []]);
});

test('a log line in the embedded metric format gives a metric for each set of dimensions', () => {
  const directive = { Namespace: 'Payments', Dimensions: [['shop'], []], Metrics: [{ Name: 'Paid', Unit: 'Count' }] };
  const line = JSON.stringify({ _aws: { Timestamp: 1, CloudWatchMetrics: [directive] }, shop: 'north', Paid: [1, 2] });
  expect(embeddedMetricsIn(line).map(({ dimensions, value }) => [dimensions, value])).toEqual([
    [{ shop: 'north' }, 1],
    [{ shop: 'north' }, 2],
    [{}, 1],
    [{}, 2],
  ]);
  expect(embeddedMetricsIn('the "_aws" field is missing')).toEqual([]);
});
