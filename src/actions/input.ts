import { AwsError } from '../aws/errors';
import { MessageAttribute, MessageAttributes } from '../aws/message';
import { isJsonObject, JsonObject } from '../common/json';

// These read the members of a request. Each gives undefined or an empty list for a member that is absent or null, and
// throws for one of another type. The query protocol spells an empty list or map as an empty string.

export function text(value: unknown, name: string): string | undefined {
  if (typeof value === 'string') return value;
  return requireAbsent(value, name, 'a string');
}

export function requiredText(value: unknown, name: string): string {
  const given = text(value, name);
  if (!given) throw new AwsError('ValidationException', `${name} is required, and may not be empty.`);
  return given;
}

export function integer(value: unknown, name: string): number | undefined {
  if (Number.isInteger(value)) return value as number;
  return requireAbsent(value, name, 'a whole number');
}

export function structure(value: unknown, name: string): JsonObject | undefined {
  if (isJsonObject(value)) return value;
  return value === '' ? undefined : requireAbsent(value, name, 'an object');
}

export function structures(value: unknown, name: string): readonly JsonObject[] {
  return list(value, name, isJsonObject, 'a list of objects');
}

export function texts(value: unknown, name: string): readonly string[] {
  return list(value, name, (item) => typeof item === 'string', 'a list of strings');
}

export function textMap(value: unknown, name: string): Map<string, string> {
  return new Map(
    Object.entries(structure(value, name) ?? {}).map(([key, item]) => [key, text(item, `${name}.${key}`) ?? '']),
  );
}

/** Undefined when there are none. */
export function messageAttributes(value: unknown, name: string): MessageAttributes | undefined {
  const members = structure(value, name);
  if (!members) return undefined;
  const entries = Object.entries(members).map(([key, item]) => [key, messageAttribute(item, `${name}.${key}`)]);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** A missing type is read as an empty one, since SQS and SNS each have their own error for it. */
function messageAttribute(value: unknown, name: string): MessageAttribute {
  const fields = structure(value, name) ?? {};
  const StringValue = text(fields.StringValue, 'StringValue');
  const BinaryValue = base64(fields.BinaryValue, 'BinaryValue');
  return {
    DataType: text(fields.DataType, 'DataType') ?? '',
    ...(StringValue !== undefined && { StringValue }),
    ...(BinaryValue !== undefined && { BinaryValue }),
  };
}

/** An attribute's `true` or `false`, in any case. Undefined for anything else. */
export function parseFlag(value: string): boolean | undefined {
  return /^(true|false)$/i.test(value) ? value.toLowerCase() === 'true' : undefined;
}

/** The value is stored as it came, so one that is not base64 would break the SDK that receives it. */
function base64(value: unknown, name: string): string | undefined {
  const given = text(value, name);
  if (given === undefined || (given.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(given))) return given;
  throw new AwsError('SerializationException', `${name} must be base64.`);
}

function list<T>(value: unknown, name: string, isItem: (item: unknown) => item is T, expected: string): readonly T[] {
  if (Array.isArray(value) && value.every(isItem)) return value;
  return value === '' ? [] : (requireAbsent(value, name, expected) ?? []);
}

function requireAbsent(value: unknown, name: string, expected: string): undefined {
  if (value === undefined || value === null) return undefined;
  throw new AwsError('SerializationException', `${name} must be ${expected}.`);
}
