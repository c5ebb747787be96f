import Module from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { NodeStart } from './messages';
import { requireDeployed } from './node-packages';

export type NodeHandler = (event: unknown, context: object, callback: (...results: unknown[]) => void) => unknown;

type Exports = Record<string, unknown> | undefined;

/** Node has no public hook for `require` before version 22.15. */
const commonJs = Module as unknown as {
  _resolveFilename(specifier: string, parent?: Partial<Module>, ...rest: unknown[]): string;
};

/** Rejects with an error that has the name which Lambda gives it. */
export async function loadHandler(start: NodeStart): Promise<NodeHandler> {
  const loaded = await load(start).catch((error) => Promise.reject(asInitError(error)));
  const handler: unknown = start.exportPath.reduce((exports, name) => exports?.[name] as Exports, loaded);
  if (typeof handler === 'function') return handler as NodeHandler;
  const problem = handler === undefined ? 'is undefined or not exported' : 'is not a function';
  throw Object.assign(new Error(`${process.env._HANDLER} ${problem}`), { name: 'Runtime.HandlerNotFound' });
}

async function load({ module, isModule, importPaths, layersFolder, deployed }: NodeStart): Promise<Exports> {
  const resolveFilename = commonJs._resolveFilename;
  commonJs._resolveFilename = (specifier, parent, ...rest) => {
    const local = specifier.replace(/^\/opt(?=\/)/, (opt) => layersFolder ?? opt);
    const found = resolveFilename.call(Module, local, parent, ...rest);
    if (deployed && parent?.filename) requireDeployed({ specifier, parent: parent.filename, found }, deployed);
    return found;
  };
  if (!isModule) return Module.createRequire(join(process.cwd(), 'index.js'))(module);
  if (importPaths) {
    Module.register(pathToFileURL(join(__dirname, 'node-imports.mjs')), {
      data: { importPaths, layersFolder, deployed },
    });
  }
  return import(pathToFileURL(module).href);
}

function asInitError(error: unknown): unknown {
  if (!(error instanceof Error)) return error;
  const isMissing = /MODULE_NOT_FOUND$/.test(String((error as NodeJS.ErrnoException).code));
  if (!isMissing && !(error instanceof SyntaxError)) return error;
  const name = isMissing ? 'Runtime.ImportModuleError' : 'Runtime.UserCodeSyntaxError';
  // A stack is made when it is first read, and should keep the error's own name.
  const { stack } = error;
  return Object.assign(new Error(String(error).split('\n')[0]), { name, stack });
}
