import { Document } from '../../template/files/document';
import { fieldsOf, jsonOf, parseYamlBoolean, textOf } from '../../template/values';

const SECURE_REFERENCE = /\{\{resolve:(ssm-secure|secretsmanager):/;

export function noEchoParametersOf({ body }: Document): string[] {
  return Object.entries(fieldsOf(fieldsOf(body).Parameters))
    .filter(([, parameter]) => parseYamlBoolean(textOf(fieldsOf(parameter).NoEcho)))
    .map(([name]) => name);
}

/** Whether anything that CloudFormation made from this template could hold a secret. */
export function usesSecrets(document: Document): boolean {
  return noEchoParametersOf(document).length > 0 || SECURE_REFERENCE.test(jsonOf(document.body));
}
