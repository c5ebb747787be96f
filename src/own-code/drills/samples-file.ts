import { InputError } from '../../aws/errors';
import { isJsonObject, parseJson } from '../../common/json';
import { printable } from '../../common/text';
import { readExport } from '../../dlq/files/export-format';
import { readLines } from '../../dlq/files/lines';
import { SampleMessage } from '../../drills/harness/drilled-queue';
import { readText, requireUtf8 } from '../../template/files/read';

/** In a sample, this stands for a number that is new each time. */
export const SERIAL = '{{n}}';
/** Each sample costs an invocation before any drill begins. */
const MOST_SAMPLES = 100;

export interface SamplesFile {
  readonly messages?: readonly SampleMessage[];
  readonly isExport?: boolean;
}

/** Reads a `dlq export`, a Lambda event from SQS, a JSON body, a JSON list of bodies, or one body on each line. */
export function readSamplesFile(path: string): SamplesFile {
  if (isExport(path)) return { isExport: true, messages: firstExported(path) };
  const text = readText(path);
  requireUtf8(path, text);
  const bodies = isJson(text) ? bodiesIn(text) : bodiesOnLines(path, text);
  if (bodies.length === 0 || bodies.includes('')) {
    throw new InputError(printable(`${path} holds no message that can be sent. Put one body on each line.`));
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

function isJson(text: string): boolean {
  return parseJson(text.replaceAll(SERIAL, '1')) !== undefined;
}

function bodiesIn(text: string): string[] {
  const value = parseJson(text);
  // A list with a bare {{n}} in it cannot be taken apart.
  if (value === undefined && text.trim().startsWith('[')) return [];
  if (Array.isArray(value)) return value.map((item) => (typeof item === 'string' ? item : JSON.stringify(item)));
  const records = isJsonObject(value) && Array.isArray(value.Records) ? value.Records : [];
  const isSqsEvent = records.length > 0 && records.every((record) => typeof record?.body === 'string');
  return isSqsEvent ? records.map(({ body }) => body) : [text.trim()];
}

/** Where some lines are JSON all must be, or a comment or a broken document would be sent as messages. */
function bodiesOnLines(path: string, text: string): string[] {
  const lines = text.split(/\r\n?|\n/);
  const holdsJson = lines.some((line) => /^\s*[[{](?!\{n)/.test(line));
  const broken = holdsJson ? lines.findIndex((line) => line.trim() !== '' && !isJson(line)) : -1;
  if (broken < 0) return lines.filter((line) => line.trim() !== '');
  const fix = 'Put one whole body on each line, or mend the file so that it is one JSON document.';
  throw new InputError(printable(`${path}:${broken + 1}: this line is not valid JSON, and nor is the file. ${fix}`));
}
