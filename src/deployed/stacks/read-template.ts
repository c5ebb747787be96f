import { noEchoParametersOf } from './secrets';
import { InputError } from '../../aws/errors';
import { isKnown, Unknown, Value } from '../../aws/unknown';
import { Document } from '../../template/files/document';
import { parseText } from '../../template/files/read';
import { UNDERSTOOD_TRANSFORM } from '../../template/parts/gaps';
import { fieldsOf, isFields, listOf, textOf } from '../../template/values';
import { Account, Subject } from '../account';

export interface TemplateChoice {
  /** A comparison with a local template needs the template as it was written. */
  readonly asWritten: boolean;
  /** A stack above it has a `NoEcho` parameter, whose value it may be passed. */
  readonly mayGetSecrets: boolean;
}

/** It pastes a file in, and is given no parameter's value to write into the template. */
const INCLUDE = 'AWS::Include';

/**
 * The template as it was written, which has the user's own lines and words. If it needs a macro or a module, the
 * processed one is taken, unless a macro could have written a secret into that.
 */
export async function readDeployedTemplate(
  account: Account,
  stack: Subject & { readonly id: string },
  file: string,
  { asWritten, mayGetSecrets }: TemplateChoice,
): Promise<Value<Document>> {
  const read = async (stage: 'Original' | 'Processed'): Promise<Value<Document>> => {
    const reply = await account.read('GetTemplate', stack, { StackName: stack.id, TemplateStage: stage });
    return isKnown(reply) ? parse(file, reply.TemplateBody ?? '', stack) : reply;
  };
  const original = await read('Original');
  if (!isKnown(original) || asWritten) return original;

  const { Transform, Resources } = fieldsOf(original.body);
  const transforms = [...macroNames(Transform), ...inlineMacrosIn(original.body)];
  const hasModule = Object.values(fieldsOf(Resources)).some((each) => textOf(fieldsOf(each).Type).endsWith('::MODULE'));
  if (!hasModule && transforms.every((name) => UNDERSTOOD_TRANSFORM.test(name))) return original;
  const hasSecrets = mayGetSecrets || noEchoParametersOf(original).length > 0;
  if (hasSecrets && transforms.some((name) => name !== INCLUDE)) return original;
  const processed = await read('Processed');
  return isKnown(processed) ? processed : original;
}

function parse(file: string, text: string, { name }: Subject): Value<Document> {
  const unusable = new Unknown({ kind: 'call-failed', action: 'GetTemplate', subject: name, error: 'not a template' });
  try {
    const document = parseText(file, text.replace(/^\uFEFF/, ''));
    return isFields(document.body) ? document : unusable;
  } catch (error) {
    if (error instanceof InputError) return unusable;
    throw error;
  }
}

function macroNames(transform: unknown): string[] {
  return listOf(transform).map((macro) => textOf(isFields(macro) ? macro.Name : macro));
}

function inlineMacrosIn(value: unknown): string[] {
  if (!Array.isArray(value) && !isFields(value)) return [];
  return [...macroNames(fieldsOf(value)['Fn::Transform']), ...Object.values(value).flatMap(inlineMacrosIn)];
}
