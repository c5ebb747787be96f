/** SQS's XML has no element around a list or a map. It repeats one for each item. */
import { escapeXml } from '../../common/xml';

/** The element of each item, by the list's name in the API's shape. */
const ITEM_NAMES = new Map([
  ['Failed', 'BatchResultErrorEntry'],
  ['Messages', 'Message'],
  ['QueueUrls', 'QueueUrl'],
  ['queueUrls', 'QueueUrl'],
]);

/** The element of each entry of a map, and what that calls its key. */
const MAP_ENTRIES = new Map([
  ['Attributes', { name: 'Attribute', key: 'Name' }],
  ['MessageAttributes', { name: 'MessageAttribute', key: 'Name' }],
  ['Tags', { name: 'Tag', key: 'Key' }],
]);

/** @param action The items of a list that has no name of its own are named after it. */
function element(name: string, value: unknown, action: string): string {
  const content = typeof value === 'object' ? sqsXml(value ?? {}, action) : escapeXml(String(value));
  return content === '' ? `<${name}/>` : `<${name}>${content}</${name}>`;
}

export function sqsXml(structure: object, action: string): string {
  return Object.entries(structure)
    .map(([name, value]) => (value === undefined ? '' : member(name, value, action)))
    .join('');
}

function member(name: string, value: object, action: string): string {
  if (Array.isArray(value)) {
    const itemName = ITEM_NAMES.get(name) ?? `${action}ResultEntry`;
    return value.map((item) => element(itemName, item, action)).join('');
  }
  const entry = MAP_ENTRIES.get(name);
  if (!entry) return element(name, value, action);
  return Object.entries(value)
    .map(([key, Value]) => element(entry.name, { [entry.key]: key, Value }, action))
    .join('');
}
