/** SQS's query protocol flattens its lists and maps, and names each after one item: `Attribute.1.Name`. */
import { AwsError } from '../../aws/errors';
import { isJsonObject, JsonObject } from '../../common/json';
import { readQueryInput } from '../query-input';

/** The path of a queue's URL: perhaps a Region, then the account and the name. */
const QUEUE_PATH = /^(?:\/[a-z\d-]+)?\/\d{12}\/[^/?]+/;

/** The member of the API's shape for each list, by its name on the wire. */
const LISTS = new Map([
  ['ActionName', 'Actions'],
  ['AttributeName', 'AttributeNames'],
  ['AWSAccountId', 'AWSAccountIds'],
  ['ChangeMessageVisibilityBatchRequestEntry', 'Entries'],
  ['DeleteMessageBatchRequestEntry', 'Entries'],
  ['MessageAttributeName', 'MessageAttributeNames'],
  ['MessageSystemAttributeName', 'MessageSystemAttributeNames'],
  ['MessageSystemAttributeNames', 'MessageSystemAttributeNames'],
  ['SendMessageBatchRequestEntry', 'Entries'],
  ['TagKey', 'TagKeys'],
]);

/** The same for each map, with what its entries call their key. */
const MAPS = new Map([
  ['Attribute', { member: 'Attributes', key: 'Name' }],
  ['MessageAttribute', { member: 'MessageAttributes', key: 'Name' }],
  ['MessageSystemAttribute', { member: 'MessageSystemAttributes', key: 'Name' }],
  ['Tag', { member: 'Tags', key: 'Key' }],
]);

const INTEGERS = new Set([
  'DelaySeconds',
  'MaxNumberOfMessages',
  'MaxNumberOfMessagesPerSecond',
  'MaxResults',
  'VisibilityTimeout',
  'WaitTimeSeconds',
]);

/** Undefined unless the request was sent to a queue's URL. */
export function queuePathIn(url: string): string | undefined {
  return QUEUE_PATH.exec(url)?.[0];
}

/** The input as the JSON protocol would give it. A call at a queue's URL need not name its queue. */
export function readSqsInput(parameters: URLSearchParams, url: string): JsonObject {
  const input = structure(readQueryInput(parameters));
  // `CreateQueue` alone spells its tags in lower case.
  return { QueueUrl: queuePathIn(url), tags: input.Tags, ...input };
}

function structure(given: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(given).map(([name, value]) => member(name, value)));
}

function member(name: string, value: unknown): [string, unknown] {
  const list = LISTS.get(name);
  if (list) return [list, itemsOf(value).map((item) => (isJsonObject(item) ? structure(item) : item))];
  const map = MAPS.get(name);
  if (map) return [map.member, Object.fromEntries(itemsOf(value).map((item) => entry(item, name, map.key)))];
  return [name, INTEGERS.has(name) ? integer(value, name) : value];
}

/** An only item may come without a number. JavaScript keeps numbered keys in the order of their numbers. */
function itemsOf(value: unknown): unknown[] {
  if (value === '') return [];
  const isNumbered = isJsonObject(value) && Object.keys(value).every((key) => /^\d+$/.test(key));
  return isNumbered ? Object.values(value) : [value];
}

function entry(item: unknown, name: string, keyName: string): [string, unknown] {
  const fields = isJsonObject(item) ? item : {};
  const key = fields[keyName];
  if (typeof key !== 'string') throw new AwsError('MalformedQueryString', `Each ${name} needs a ${keyName}.`);
  return [key, fields.Value ?? ''];
}

function integer(value: unknown, name: string): number {
  if (typeof value === 'string' && /^[+-]?\d+$/.test(value)) return Number(value);
  throw new AwsError('InvalidParameterValue', `The parameter ${name} must be a whole number.`);
}
