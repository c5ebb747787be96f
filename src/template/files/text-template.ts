/** Tells a file that Jinja, ERB or Go has yet to render from a template that is broken. */
import { Document } from './document';
import { parseText } from './read';
import { InputError } from '../../aws/errors';

/** `{{resolve:…}}` is CloudFormation's own. */
const EXPRESSION = /\{\{(?!resolve:)[^{}\n]{1,500}\}\}|<%=[^%\n]{1,500}%>/g;
const STATEMENT_OR_COMMENT = /\{%[^%]{1,2000}%\}|\{#[^#]{1,2000}#\}|<%(?!=)[^%]{1,2000}%>/g;
/** How a Jinja loop puts commas between the items of JSON. */
const LOOP_SEPARATOR = /\{%-? if not loop\.last -?%\}\s*,/g;
const PLACEHOLDER = 'RenderedValue';
/** A line that held nothing but an expression, such as a macro's call or Go's `{{ end }}`. */
const LONE_PLACEHOLDER = new RegExp(`^[ \\t]*${PLACEHOLDER}[ \\t]*$`, 'gm');

/** For a text that cannot be parsed: whether its tags are the only cause. */
export function parsesWithoutTags(file: string, text: string): boolean {
  const plain = text
    .replace(LOOP_SEPARATOR, '')
    .replace(STATEMENT_OR_COMMENT, '')
    .replace(EXPRESSION, PLACEHOLDER)
    .replace(LONE_PLACEHOLDER, '');
  if (plain === text) return false;
  try {
    parseText(file, plain);
    return true;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return false;
  }
}

/** YAML reads a bare `{{ name }}` as a map whose key is a map, and the parser turns that key into this text. */
export function hasBareExpression({ body }: Document, text: string): boolean {
  return text.search(EXPRESSION) >= 0 && JSON.stringify(body).includes('{"[object Object]":null}');
}
