/** Opens templates for editing, and writes them back. */
import { isUtf8 } from 'node:buffer';
import { accessSync, constants, readFileSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { sync as writeAtomically } from 'write-file-atomic';
import { builderOf } from './build-output';
import { Obstacle } from './obstacle';
import { TemplateText } from './text/template-text';
import { InputError } from '../aws/errors';
import { isAssembly } from '../template/files/assembly';
import { accessing } from '../template/files/read';

export interface FileChange {
  readonly file: string;
  readonly before: string;
  readonly after: string;
}

/** The template, or why it must not be edited. */
export function openTemplate(file: string, isDryRun: boolean): TemplateText | Obstacle {
  // In an assembly the name may have had a secret cut from it, and so lead to no file.
  const realPath = isAssembly(dirname(file)) ? file : accessing(file, () => realpathSync(file));
  if (isAssembly(dirname(realPath))) return { kind: 'build-output', builder: 'cdk' };
  const bytes = accessing(file, () => readFileSync(file));
  // Other bytes would not survive being decoded and encoded again.
  if (!isUtf8(bytes)) return { kind: 'not-utf8' };
  const template = outlined(file, bytes.toString());
  if (!template) return { kind: 'unusual-layout' };
  const builder = builderOf(realPath, template.body);
  if (builder) return { kind: 'build-output', builder };
  return isDryRun || isWritable(realPath) ? template : { kind: 'not-writable' };
}

/** Replacing a file takes only the right to write to its folder, but a read-only file is meant to stay as it is. */
function isWritable(file: string): boolean {
  try {
    accessSync(file, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** A little valid JSON is not YAML, such as a key with its colon on the next line. */
function outlined(file: string, text: string): TemplateText | undefined {
  try {
    return new TemplateText(file, text);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Each file is replaced whole or not at all. It keeps its mode and owner, and a link to it stays a link. */
export function writeChanges(changes: readonly FileChange[]): void {
  for (const { file, before } of changes) {
    if (accessing(file, () => readFileSync(file, 'utf8')) === before) continue;
    throw new InputError(`${file} changed while its repairs were being proved, so nothing was written. Run it again.`);
  }
  changes.forEach(({ file, after }, index) => {
    try {
      writeAtomically(file, after);
    } catch (error) {
      const written = changes.slice(0, index).map((change) => change.file);
      const others = written.length > 0 ? `Only these were written: ${written.join(', ')}.` : 'Nothing was written.';
      const cause = (error as NodeJS.ErrnoException).code ?? (error as Error).message;
      throw new InputError(
        `${file} cannot be written (${cause}). ${others} Make its folder writable, and run it again.`,
      );
    }
  });
}
