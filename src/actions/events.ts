import { requireAccess } from './access';
import { Actions, Context, homeOf, localArn } from './context';
import { structures, text, texts } from './input';
import { AwsError } from '../aws/errors';
import { eventEnvelope } from '../aws/eventbridge/envelope';
import { isJsonObject, JsonObject, parseJson } from '../common/json';
import { sumOf } from '../common/sum';

const MAX_ENTRIES = 10;
const MAX_BYTES = 1024 * 1024;
/** How deeply EventBridge lets an event nest. */
const MAX_DEPTH = 1000;

interface Entry {
  readonly busArn: string;
  readonly Source: string;
  readonly DetailType: string;
  readonly Detail: string;
  readonly resources: readonly string[];
  readonly time: Date;
}

export const eventActions: Actions = {
  /** As in AWS, an event for a bus that does not exist is accepted and goes nowhere. */
  PutEvents(input, context) {
    const entries = structures(input.Entries, 'Entries').map((entry) => readEntry(entry, context));
    validateEntries(entries);
    for (const { busArn } of entries) requireAccess('events:PutEvents', { arn: busArn }, context);
    const results = entries.map((entry) => put(entry, context));
    return { FailedEntryCount: results.filter((result) => 'ErrorCode' in result).length, Entries: results };
  },
};

function readEntry(entry: JsonObject, context: Context): Entry {
  const bus = text(entry.EventBusName, 'EventBusName') || 'default';
  const time = readTime(entry.Time, context);
  return {
    busArn: bus.startsWith('arn:') ? bus : localArn('events', `event-bus/${bus}`, context),
    Source: text(entry.Source, 'Source') ?? '',
    DetailType: text(entry.DetailType, 'DetailType') ?? '',
    Detail: text(entry.Detail, 'Detail') ?? '',
    resources: texts(entry.Resources, 'Resources'),
    time,
  };
}

/** The API takes Unix seconds or a date as text. */
function readTime(value: unknown, { world }: Context): Date {
  const time = new Date(typeof value === 'number' ? value * 1000 : (text(value, 'Time') ?? world.clock.timestamp));
  if (Number.isNaN(time.getTime())) throw new AwsError('SerializationException', 'Time must be a timestamp.');
  return time;
}

function validateEntries(entries: readonly Entry[]): void {
  if (entries.length === 0 || entries.length > MAX_ENTRIES) {
    const bound = entries.length === 0 ? 'greater than or equal to 1' : `less than or equal to ${MAX_ENTRIES}`;
    const constraint = `Member must have length ${bound}`;
    throw new AwsError(
      'ValidationException',
      `1 validation error detected: Value at 'entries' failed to satisfy constraint: ${constraint}`,
    );
  }
  const totalSize = sumOf(entries, sizeOf);
  if (totalSize > MAX_BYTES) {
    throw new AwsError('ValidationException', 'Total size of the entries in the request is over the limit.');
  }
}

function sizeOf({ Source, DetailType, Detail, resources }: Entry): number {
  return Buffer.byteLength(Source + DetailType + Detail + resources.join(''));
}

/** Gives the entry's result: the id of its event, or why it failed. */
function put(entry: Entry, { world, topology, region, options }: Context): object {
  const missing = (['Source', 'DetailType', 'Detail'] as const).find((name) => entry[name] === '');
  if (missing) {
    return {
      ErrorCode: 'InvalidArgument',
      ErrorMessage: `Parameter ${missing} is not valid. Reason: ${missing} is a required argument.`,
    };
  }
  if (entry.Source.startsWith('aws.')) {
    return { ErrorCode: 'NotAuthorizedForSourceException', ErrorMessage: 'Not authorized for the source.' };
  }
  const detail = parseJson(entry.Detail);
  if (!isJsonObject(detail) || nestsDeeper(detail, MAX_DEPTH)) {
    return { ErrorCode: 'MalformedDetail', ErrorMessage: 'Detail is malformed.' };
  }
  const { Source: source, DetailType: detailType, resources, time, busArn } = entry;
  const serial = world.ids.nextSerial();
  const id = world.ids.uuid(serial);
  const event = eventEnvelope({
    id,
    source,
    detailType,
    account: homeOf(topology).account,
    region,
    time,
    resources,
    detail,
  });
  const busName = busArn.slice(busArn.indexOf('/') + 1);
  world.eventRules.put(busName, event, options.lineage?.hops, serial);
  return { EventId: id };
}

function nestsDeeper(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => nestsDeeper(inner, depth - 1));
}
