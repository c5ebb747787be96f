import { isJsonObject, JsonObject, parseJson } from '../../common/json';

export interface EmbeddedMetric {
  readonly namespace: string;
  readonly name: string;
  readonly dimensions: Readonly<Record<string, string>>;
  readonly unit: string;
  readonly value: number;
}

/** The values that CloudWatch Logs takes from a line in the embedded metric format. Any other line has none. */
export function embeddedMetricsIn(line: string): EmbeddedMetric[] {
  const root = line.includes('"_aws"') ? parseJson(line) : undefined;
  if (!isJsonObject(root) || !isJsonObject(root._aws)) return [];
  return objectsIn(root._aws.CloudWatchMetrics).flatMap(({ Namespace, Dimensions, Metrics }) =>
    dimensionSetsOf(Dimensions, root).flatMap((dimensions) =>
      objectsIn(Metrics).flatMap(({ Name, Unit = 'None' }) => {
        const metric = { namespace: String(Namespace), name: String(Name), dimensions, unit: String(Unit) };
        const values = [root[metric.name]].flat().filter((value) => typeof value === 'number');
        return values.map((value) => ({ ...metric, value }));
      }),
    ),
  );
}

/** Each set makes a metric of its own. A set that names a missing field makes none. */
function dimensionSetsOf(written: unknown, root: JsonObject): Record<string, string>[] {
  const sets: string[][] = Array.isArray(written) && written.length > 0 ? written.filter(Array.isArray) : [[]];
  return sets
    .filter((names) => names.every((name) => Object.hasOwn(root, name)))
    .map((names) => Object.fromEntries(names.map((name) => [name, String(root[name])])));
}

function objectsIn(list: unknown): JsonObject[] {
  return Array.isArray(list) ? list.filter(isJsonObject) : [];
}
