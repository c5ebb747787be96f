/** Writes values as a template's author would. Lines come without line breaks, and indented from the margin. */
import { dump } from 'js-yaml';
import { WritingStyle } from './style';
import { fieldsOf, functionName, isFields, isScalar } from '../../template/values';

/** The functions that have a short form. */
const SHORT_FORMS =
  /^(Ref|Fn::(Base64|Cidr|FindInMap|GetAtt|GetAZs|If|ImportValue|Join|Select|Split|Sub|And|Equals|Not|Or))$/;

/** `key: value` in block YAML. */
export function blockEntry(key: string, value: unknown, style: WritingStyle): string[] {
  const { head, lines, isList } = blockValue(value, style);
  const indent = isList && !style.indentsLists ? '' : style.indent;
  return [`${scalar(key)}:${head && ` ${head}`}`, ...lines.map((line) => indent + line)];
}

/** `- value` in block YAML. */
export function blockItem(value: unknown, style: WritingStyle): string[] {
  const { head, lines } = blockValue(value, style);
  const [first, ...rest] = head ? [head, ...lines] : lines;
  return [`- ${first}`, ...rest.map((line) => `  ${line}`)];
}

/** `key: value` between braces, or the value alone. Only JSON that may be spread takes several lines. */
export function flowEntry(key: string | undefined, value: unknown, style: WritingStyle, spread: boolean): string[] {
  if (!style.isJson) return [(key === undefined ? '' : `${flowScalar(key)}: `) + flowValue(value, style)];
  const name = key === undefined ? '' : `${JSON.stringify(key)}:${spread ? ' ' : ''}`;
  return (name + JSON.stringify(value, undefined, spread ? style.indent : undefined)).split('\n');
}

interface BlockValue {
  /** What follows the key or dash on its own line. */
  readonly head: string;
  readonly lines: readonly string[];
  readonly isList?: boolean;
}

function blockValue(value: unknown, style: WritingStyle): BlockValue {
  const call = shortFormOf(value, style);
  if (call) {
    const { head, lines } = blockValue(call.argument, style);
    return { head: `${call.tag} ${head}`.trimEnd(), lines };
  }
  if (isScalar(value) || value === null) return { head: scalar(value), lines: [] };
  const lines = Array.isArray(value)
    ? value.flatMap((item) => blockItem(item, style))
    : Object.entries(fieldsOf(value)).flatMap(([key, item]) => blockEntry(key, item, style));
  return { head: lines.length === 0 ? JSON.stringify(value) : '', lines, isList: Array.isArray(value) };
}

function flowValue(value: unknown, style: WritingStyle): string {
  const call = shortFormOf(value, style);
  if (call) return `${call.tag} ${flowValue(call.argument, style)}`;
  if (Array.isArray(value)) return `[${value.map((item) => flowValue(item, style)).join(', ')}]`;
  if (!isFields(value)) return flowScalar(value);
  const entries = Object.entries(value).flatMap(([key, item]) => flowEntry(key, item, style, false));
  return entries.length === 0 ? '{}' : `{ ${entries.join(', ')} }`;
}

/** YAML allows a value only one tag, so a function whose argument is another function stays in the long form. */
function shortFormOf(value: unknown, style: WritingStyle): { tag: string; argument: unknown } | undefined {
  const name = functionName(value);
  if (!style.usesShortTags || name === undefined || !SHORT_FORMS.test(name)) return undefined;
  const argument = fieldsOf(value)[name];
  if (functionName(argument) !== undefined) return undefined;
  return { tag: `!${name.replace('Fn::', '')}`, argument: name === 'Fn::GetAtt' ? dotted(argument) : argument };
}

/** The argument of `Fn::GetAtt` as `Resource.Attribute`, where both are plain text. */
export function dotted(argument: unknown): unknown {
  return Array.isArray(argument) && argument.every((name) => typeof name === 'string') ? argument.join('.') : argument;
}

/** The library quotes what YAML 1.1, which CloudFormation reads, would take for a boolean, a number or a date. */
function scalar(value: unknown): string {
  if (typeof value === 'string' && /[\r\n]/.test(value)) return JSON.stringify(value);
  return dump(value, { lineWidth: -1 }).trimEnd();
}

function flowScalar(value: unknown): string {
  return typeof value === 'string' && /[^\w./-]/.test(value) ? JSON.stringify(value) : scalar(value);
}
