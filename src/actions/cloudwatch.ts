import { Actions } from './context';
import { requireGrant } from './grants';
import { structure, structures, text } from './input';
import { Datum } from '../aws/cloudwatch/datum';
import { AwsError } from '../aws/errors';
import { JsonObject } from '../common/json';

const MAX_DATA = 1000;
const MAX_DIMENSIONS = 30;
const MAX_VALUES = 150;

export const cloudWatchActions: Actions = {
  PutMetricData(input, context) {
    const namespace = required(input.Namespace, 'Namespace');
    const conditionKeys = { 'cloudwatch:namespace': namespace };
    requireGrant({ action: 'cloudwatch:PutMetricData', arn: '*', conditionKeys }, context);
    if (namespace.startsWith('AWS/')) throw invalid('The value AWS/ for parameter Namespace is invalid.');
    const ofEntities = structures(input.EntityMetricData, 'EntityMetricData').map(({ MetricData }) => MetricData);
    const written = [input.MetricData, ...ofEntities].flatMap((list) => structures(list, 'MetricData'));
    if (written.length === 0) throw new AwsError('MissingParameter', 'The parameter MetricData is required.');
    if (written.length > MAX_DATA) throw invalid(`The collection MetricData may have at most ${MAX_DATA} members.`);
    const data = written.flatMap((datum) => readDatum(namespace, datum));
    for (const datum of data) context.world.metrics.custom.record(datum);
    return {};
  },
};

function readDatum(namespace: string, datum: JsonObject): Datum[] {
  const pairs = structures(datum.Dimensions, 'Dimensions').map(({ Name, Value }) => [
    required(Name, 'Dimensions.Name'),
    required(Value, 'Dimensions.Value'),
  ]);
  if (pairs.length > MAX_DIMENSIONS) throw invalid(`A metric may have at most ${MAX_DIMENSIONS} dimensions.`);
  const metric = {
    namespace,
    name: required(datum.MetricName, 'MetricName'),
    dimensions: Object.fromEntries(pairs),
    unit: text(datum.Unit, 'Unit') ?? 'None',
  };
  return valuesOf(datum)
    .filter(({ count }) => count > 0)
    .map((counted) => ({ ...metric, ...counted }));
}

function valuesOf({ Value, Values, Counts, StatisticValues }: JsonObject): Pick<Datum, 'value' | 'count'>[] {
  const values = Array.isArray(Values) && Values.length > 0 ? Values : undefined;
  const statistics = structure(StatisticValues, 'StatisticValues');
  if ([Value, values, statistics].filter((each) => each !== undefined && each !== null).length !== 1) {
    throw new AwsError('InvalidParameterCombination', 'Give exactly one of Value, Values and StatisticValues.');
  }
  if (statistics) return valuesWith(statistics);
  if (!values) return [{ value: finite(Value), count: 1 }];
  const counts = Array.isArray(Counts) && Counts.length > 0 ? Counts : values.map(() => 1);
  if (values.length > MAX_VALUES || counts.length !== values.length) {
    throw invalid(`Values may have at most ${MAX_VALUES} members, and Counts must have as many.`);
  }
  return values.map((value, index) => ({ value: finite(value), count: finite(counts[index]) }));
}

/** Values that have the set's count, sum, minimum and maximum. */
function valuesWith({ SampleCount, Sum, Minimum, Maximum }: JsonObject): Pick<Datum, 'value' | 'count'>[] {
  const [count, sum, least, most] = [SampleCount, Sum, Minimum, Maximum].map(finite);
  if (count < 2) return [{ value: sum, count }];
  return [
    { value: least, count: 1 },
    { value: (sum - least - most) / (count - 2), count: count - 2 },
    { value: most, count: 1 },
  ];
}

/** The query protocol spells every number as text. */
function finite(written: unknown): number {
  const value = Number(written ?? NaN);
  if (!Number.isFinite(value)) throw invalid(`The value ${written} in MetricData is invalid.`);
  return value;
}

function required(value: unknown, name: string): string {
  const given = text(value, name);
  if (!given) throw new AwsError('MissingParameter', `The parameter ${name} is required.`);
  return given;
}

function invalid(problem: string): AwsError {
  return new AwsError('InvalidParameterValue', problem);
}
