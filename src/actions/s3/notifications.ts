import { unescape } from 'node:querystring';
import { nameInArn } from '../../aws/arn';
import { eventEnvelope } from '../../aws/eventbridge/envelope';
import { BucketTrigger } from '../../aws/s3/notifications';
import { hasPlaceholder } from '../../aws/unknown';
import { fitsWildcard } from '../../common/wildcard';
import { Emulator } from '../../emulator/emulator';
import { deliver } from '../../emulator/routes/delivery';
import { homeOf } from '../context';

const SOURCE_ADDRESS = '127.0.0.1';

/** What each kind of change is called in an EventBridge event. */
const EVENTBRIDGE_FIELDS = {
  'ObjectCreated:Put': { reason: 'PutObject' },
  'ObjectCreated:Copy': { reason: 'CopyObject' },
  'ObjectCreated:CompleteMultipartUpload': { reason: 'CompleteMultipartUpload' },
  'ObjectRemoved:Delete': { reason: 'DeleteObject', 'deletion-type': 'Permanently Deleted' },
  'ObjectRemoved:DeleteMarkerCreated': { reason: 'DeleteObject', 'deletion-type': 'Delete Marker Created' },
};

export interface ObjectChange {
  readonly bucketArn: string;
  readonly key: string;
  readonly eventName: keyof typeof EVENTBRIDGE_FIELDS;
  readonly size?: number;
  readonly eTag?: string;
  readonly versionId?: string;
}

/** Sends the bucket's notifications and its EventBridge event. Returns the origin of the notifications. */
export function announceObject(emulator: Emulator, change: ObjectChange, hops?: number): number {
  const { topology } = emulator;
  const origin = emulator.ids.nextSerial();
  for (const route of topology.routesFrom(change.bucketArn)) {
    if (route.via !== 'bucket' || !route.triggers?.some((each) => fires(each, change, route.id, emulator))) continue;
    const body = JSON.stringify({ Records: [notificationRecord(change, origin, route.logicalId, emulator)] });
    deliver(emulator, emulator.paths.get(route.id)!, { body, origin, hops });
  }
  const bucket = topology.storage().buckets.find(({ arn }) => arn === change.bucketArn);
  if (bucket?.sendsToEventBridge) emulator.eventRules.put('default', eventOf(change, origin, emulator), hops);
  return origin;
}

function fires(trigger: BucketTrigger, change: ObjectChange, routeId: string, emulator: Emulator): boolean {
  const { events, prefix, suffix } = trigger;
  if ([...events, prefix, suffix].some(hasPlaceholder)) {
    emulator.addCaveat(routeId, { kind: 'bucket-filter-assumed' });
    return true;
  }
  return (
    events.some((event) => fitsWildcard(event, `s3:${change.eventName}`)) &&
    change.key.startsWith(decodeKey(prefix)) &&
    change.key.endsWith(decodeKey(suffix))
  );
}

export function notificationRecord(
  change: ObjectChange,
  serial: number,
  configurationId: string,
  emulator: Pick<Emulator, 'topology' | 'clock'>,
): object {
  const { bucketArn, key, eventName, size, eTag, versionId } = change;
  const { region, account } = homeOf(emulator.topology);
  const sequencer = sequencerOf(serial);
  return {
    eventVersion: '2.1',
    eventSource: 'aws:s3',
    awsRegion: region,
    eventTime: new Date(emulator.clock.timestamp).toISOString(),
    eventName,
    userIdentity: { principalId: account },
    requestParameters: { sourceIPAddress: SOURCE_ADDRESS },
    responseElements: { 'x-amz-request-id': sequencer, 'x-amz-id-2': sequencer },
    s3: {
      s3SchemaVersion: '1.0',
      configurationId,
      bucket: { name: nameInArn(bucketArn), ownerIdentity: { principalId: account }, arn: bucketArn },
      object: { key: encodeKey(key), size, eTag, versionId, sequencer },
    },
  };
}

function eventOf(change: ObjectChange, serial: number, { topology, ids, clock }: Emulator): object {
  const { bucketArn, key, eventName, size, eTag, versionId } = change;
  const { region, account } = homeOf(topology);
  const sequencer = sequencerOf(serial);
  const detail = {
    version: '0',
    bucket: { name: nameInArn(bucketArn) },
    object: { key, size, etag: eTag, 'version-id': versionId, sequencer },
    'request-id': sequencer,
    requester: account,
    'source-ip-address': SOURCE_ADDRESS,
    ...EVENTBRIDGE_FIELDS[eventName],
  };
  return eventEnvelope({
    id: ids.uuid(),
    source: 'aws.s3',
    detailType: eventName.startsWith('ObjectCreated') ? 'Object Created' : 'Object Deleted',
    account,
    region,
    time: new Date(clock.timestamp),
    resources: [bucketArn],
    // A pattern must not see the fields that are undefined.
    detail: JSON.parse(JSON.stringify(detail)),
  });
}

function sequencerOf(serial: number): string {
  return serial.toString(16).toUpperCase().padStart(18, '0');
}

/** S3 encodes a key as a form value, so a space is a plus. Handlers that forget to decode it fail here too. */
function encodeKey(key: string): string {
  return new URLSearchParams({ key }).toString().slice('key='.length).replaceAll('%2F', '/');
}

function decodeKey(encoded: string): string {
  return unescape(encoded.replaceAll('+', ' '));
}
