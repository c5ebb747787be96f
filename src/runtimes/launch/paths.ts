import { delimiter, join } from 'node:path';
import { PreparedCode } from '../code/prepared';

export const BOOTSTRAPS = join(__dirname, '..', '..', '..', 'assets', 'runtimes');

/** The folders of a search path from a template, with Lambda's own folders replaced by those of this machine. */
export function localSearchPath(written: string | undefined, { folder, layersFolder }: PreparedCode): string[] {
  return (written?.split(':') ?? []).map((path) =>
    path.replace(/^\/var\/task\b/, () => folder).replace(/^\/opt\b/, (opt) => layersFolder ?? opt),
  );
}

/** The variables that tell a runtime where its code is. */
export function codeVariables(code: PreparedCode, variables: Readonly<Record<string, string>>): Record<string, string> {
  const inLayers = code.layersFolder === undefined ? [] : [join(code.layersFolder, 'bin')];
  return {
    ...variables,
    _HANDLER: code.handler,
    LAMBDA_TASK_ROOT: code.folder,
    PATH: [...inLayers, variables.PATH].join(delimiter),
  };
}
