import { InputError } from '../../aws/errors';
import { isJsonObject, parseJson } from '../../common/json';
import { printable } from '../../common/text';
import { readExport } from '../../dlq/files/export-format';
import { readLines } from '../../dlq/files/lines';
import { SampleMessage } from '../../drills/harness/drilled-queue';
import { readText, requireUtf8 } from '../../template/files/read';

/** Each sample costs an invocation before any drill begins. */
const MOST_SAMPLES = 100;

export interface SamplesFile {
  readonly messages?: readonly SampleMessage[];
  readonly isExport?: boolean;
}

/** Reads a `dlq export`, a Lambda event from SQS, a JSON body, a JSON list of bodies, or one body on each line. */
export function readSamplesFile(path: string): SamplesFile {
  if (isExport(path)) return { isExport: true, messages: firstExported(path) };
  const text = readText(path).trim();
  requireUtf8(path, text);
  const lines = text.split(/\r?\n/).filter((line) => line.trim() !== '');
  const whole = parseJson(text);
  const bodies = whole === undefined ? bodiesOnLines(path, lines) : bodiesIn(whole, text);
  if (bodies.length === 0 || bodies.includes('')) {
    throw new InputError(printable(`${path} holds no message, or an empty one. Put one body on each line.`));
  }
  return { messages: bodies.slice(0, MOST_SAMPLES).map((body) => ({ body })) };
}

function isExport(path: string): boolean {
  const [firstLine] = readLines(path);
  const record = parseJson(new TextDecoder().decode(firstLine?.bytes));
  return isJsonObject(record) && String(record.version) === '1' && typeof record.body === 'string';
}

function firstExported(path: string): SampleMessage[] {
  const messages: SampleMessage[] = [];
  for (const { message } of readExport(path)) {
    if (messages.push({ body: message.body, attributes: message.attributes }) === MOST_SAMPLES) break;
  }
  return messages;
}

function bodiesIn(value: unknown, text: string): string[] {
  if (Array.isArray(value)) return value.map((item) => (typeof item === 'string' ? item : JSON.stringify(item)));
  const records = isJsonObject(value) && Array.isArray(value.Records) ? value.Records : [];
  const isSqsEvent = records.length > 0 && records.every((record) => typeof record?.body === 'string');
  return isSqsEvent ? records.map(({ body }) => body) : [text];
}

/** A JSON document with a mistake in it would otherwise be sent line by line. */
function bodiesOnLines(path: string, lines: readonly string[]): readonly string[] {
  if (!/^[[{]\s*\{?\s*$/.test(lines[0] ?? '')) return lines;
  const fix = 'Mend it, put any {{n}} inside a string, or put one whole body on each line.';
  throw new InputError(printable(`${path} starts as a JSON document, but is not valid JSON. ${fix}`));
}
