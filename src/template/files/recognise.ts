/** Tells the templates in a folder from its other files, even when they are broken. */
import { basename } from 'node:path';
import { Document } from './document';
import { isTooLarge, readText } from './read';
import { isTemplate, parseTemplate, requireContent } from './template-file';
import { hasBareExpression, parsesWithoutTags } from './text-template';
import { PassOverReason } from '../../common/file-account';

export const TEMPLATE_NAME = /(^|\.)template\.(json|ya?ml)$/i;

const RESOURCE_TYPE = /\b(AWS|Custom)::\w/;
const FORMAT_VERSION = 'AWSTemplateFormatVersion';
/** A top-level key of a template or of `get-template`'s output, as it looks in YAML or JSON text. */
const TEMPLATE_KEY = /^\W?\W?Resources\W?:|"Resources"\s*:\s*\{|AWSTemplateFormatVersion|"TemplateBody"/m;
/** The top of a Kubernetes manifest, which may hold a template as text. */
const KUBERNETES_KEY = /^apiVersion:/m;
const HELM_EXPRESSION = /\{\{[^{}\n]*\.(Values|Release|Chart)\./;
/** A file that is yet to be rendered matters only if it speaks of these. */
const MESSAGING = /sqs|sns|queue/i;
const SERVERLESS_VARIABLE = /\$\{(self|opt|sls|env|param|ssm|cf):(?!:)|\$\{file\(/;

/** The template in a file, or why there is none. Throws an `InputError` if it is meant as a template but is broken. */
export function recognise(file: string): Document | PassOverReason | 'unrendered' {
  if (isTooLarge(file) && !/template/i.test(basename(file))) return 'too-large';
  const text = readText(file);
  const isNamedAsTemplate = TEMPLATE_NAME.test(basename(file));
  if (isNamedAsTemplate) requireContent(file, text);
  // Without its zero bytes, a template that was saved as UTF-16 is still recognised.
  const searchable = text.replaceAll('\0', '');
  const signs = [
    isNamedAsTemplate,
    searchable.includes('Resources'),
    searchable.includes(FORMAT_VERSION),
    RESOURCE_TYPE.test(searchable),
  ];
  if (signs.filter(Boolean).length < 2 || HELM_EXPRESSION.test(text)) return 'no-template';
  const ifUnrendered = MESSAGING.test(text) ? 'unrendered' : 'no-template';
  try {
    const document = parseTemplate(file, text);
    if (!isTemplate(document)) return 'no-template';
    return hasBareExpression(document, text) ? ifUnrendered : document;
  } catch (error) {
    if (!TEMPLATE_KEY.test(searchable) || KUBERNETES_KEY.test(searchable)) return 'no-template';
    if (parsesWithoutTags(file, text)) return ifUnrendered;
    throw error;
  }
}

/** Whether the file has variables that only the Serverless Framework fills in. */
export function hasServerlessVariables(file: string): boolean {
  return !isTooLarge(file) && SERVERLESS_VARIABLE.test(readText(file));
}
