/** A message as people write one in a test, turned into what AWS's APIs take. */
import { InputError } from './errors';
import { MessageAttribute, MessageAttributes } from './message';

type PlainAttributes = Readonly<Record<string, unknown>>;

/** Text goes as it is, and anything else as JSON. */
export function bodyOf(body: unknown): string {
  const text: string | undefined = typeof body === 'string' ? body : JSON.stringify(body);
  if (text === undefined) {
    throw new InputError(`The body is ${typeof body}. Give a string, or a value that JSON can hold.`);
  }
  return text;
}

export function messageAttributesOf({
  attributes,
}: {
  readonly attributes?: PlainAttributes;
}): MessageAttributes | undefined {
  if (!attributes) return undefined;
  const entries = Object.entries(attributes).map(([name, value]) => [name, attributeOf(name, value)]);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function attributeOf(name: string, value: unknown): MessageAttribute {
  if (typeof value === 'string') return { DataType: 'String', StringValue: value };
  if (typeof value === 'number') return { DataType: 'Number', StringValue: String(value) };
  if (Array.isArray(value)) return { DataType: 'String.Array', StringValue: JSON.stringify(value) };
  if (ArrayBuffer.isView(value)) {
    return { DataType: 'Binary', BinaryValue: Buffer.from(value as Uint8Array).toString('base64') };
  }
  throw new InputError(
    `The attribute ${name} is ${JSON.stringify(value)}. Give a string, a number, a list or a Buffer.`,
  );
}
