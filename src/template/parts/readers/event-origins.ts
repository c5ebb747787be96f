/** Whether the events that a rule waits for are put on its bus at all. */
import { exactValuesAt } from '../../../aws/event-shapes';
import { SilentSource } from '../../../topology';
import { arnIn, busName } from '../../resolve/arns';
import { Catalog, Entry } from '../catalog';

/** What buckets and buses do, as far as the templates tell. */
interface Origins {
  /** The names of the buckets whose events CDK's custom resource sends to EventBridge. */
  readonly enabledBuckets: ReadonlySet<string>;
  /** The names of the buses that are a rule's target, or have a policy that admits other accounts. */
  readonly fedBuses: ReadonlySet<string>;
  /** A custom resource other than CDK's may switch a bucket's events on. */
  readonly customText: string;
}

/** CDK's custom resources that are handed a bucket, and whose work is known. */
const CDK_BUCKET_HELPERS = /^Custom::(S3BucketNotifications|S3AutoDeleteObjects|CDKBucketDeployment)/;

const originsByCatalog = new WeakMap<Catalog, Origins>();

export function silentSourceOf(rule: Entry, pattern: unknown, catalog: Catalog): SilentSource | undefined {
  const sources = exactValuesAt(pattern, 'source');
  const isFromAws = (source: string): boolean => source.startsWith('aws.') && !source.startsWith('aws.partner');
  if (sources.length === 0 || !sources.every(isFromAws)) return undefined;
  if (!originsByCatalog.has(catalog)) originsByCatalog.set(catalog, readOrigins(catalog));
  const origins = originsByCatalog.get(catalog)!;

  const name = busName(rule.properties.at('EventBusName').text());
  if (name === 'default') return silentBucketOf(rule, pattern, catalog, origins);
  const bus = catalog.find(arnIn(rule.environment, 'events', `event-bus/${name}`));
  const isFed = !bus || bus.properties.at('Policy').isSet || origins.fedBuses.has(name);
  return isFed ? undefined : { kind: 'custom-bus', label: bus.part.label, source: sources[0] };
}

/** CloudTrail's events name a bucket elsewhere than in `detail.bucket`, and need no setting on it. */
function silentBucketOf(rule: Entry, pattern: unknown, catalog: Catalog, origins: Origins): SilentSource | undefined {
  const buckets = exactValuesAt(pattern, 'detail', 'bucket', 'name').map((name) =>
    catalog.find(arnIn(rule.environment, 's3', name)),
  );
  const isSilent = (bucket: Entry | undefined): boolean =>
    bucket !== undefined &&
    !sendsToEventBridge(bucket) &&
    !origins.enabledBuckets.has(bucket.name) &&
    !origins.customText.includes(bucket.name);
  return buckets.length > 0 && buckets.every(isSilent) ? { kind: 'bucket', label: buckets[0]!.part.label } : undefined;
}

export function sendsToEventBridge({ properties }: Pick<Entry, 'properties'>): boolean {
  const configuration = properties.at('NotificationConfiguration').at('EventBridgeConfiguration');
  return configuration.isSet && configuration.at('EventBridgeEnabled').boolean(true) !== false;
}

function readOrigins(catalog: Catalog): Origins {
  const notifiers = catalog.ofType('Custom::S3BucketNotifications');
  const targets = catalog.ofType('AWS::Events::Rule').flatMap(({ properties }) => properties.at('Targets').items());
  const policies = catalog.ofType('AWS::Events::EventBusPolicy');
  const busNames = [
    ...targets.map((target) => target.at('Arn')),
    ...policies.map(({ properties }) => properties.at('EventBusName')),
  ];
  const customResources = catalog.entries.filter(
    ({ type }) => /^Custom::|::CustomResource$/.test(type) && !CDK_BUCKET_HELPERS.test(type),
  );
  return {
    enabledBuckets: new Set(
      notifiers.filter(sendsToEventBridge).map(({ properties }) => properties.at('BucketName').text()),
    ),
    fedBuses: new Set(busNames.map((name) => busName(name.text()))),
    customText: JSON.stringify(customResources.map(({ properties }) => properties.value)),
  };
}
