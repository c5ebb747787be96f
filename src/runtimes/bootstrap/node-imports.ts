/** Node's hooks for `import`. They find a layer's files, and the packages that Lambda would supply. */
import type { InitializeHook, ResolveHook } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { NodeStart } from './messages';
import { requireDeployed } from './node-packages';

let places: Pick<NodeStart, 'importPaths' | 'layersFolder' | 'deployed'>;

export const initialize: InitializeHook<typeof places> = (data) => {
  places = data;
};

export const resolve: ResolveHook = async (specifier, context, nextResolve) => {
  const resolved = await find(specifier, context, nextResolve);
  const { parentURL = '' } = context;
  if (places.deployed && [parentURL, resolved.url].every((url) => url.startsWith('file:'))) {
    const resolution = { specifier, parent: fileURLToPath(parentURL), found: fileURLToPath(resolved.url) };
    requireDeployed(resolution, places.deployed);
  }
  return resolved;
};

const find: ResolveHook = async (specifier, context, nextResolve) => {
  const { importPaths = [], layersFolder } = places;
  if (layersFolder !== undefined && specifier.startsWith('/opt/')) {
    return nextResolve(pathToFileURL(layersFolder + specifier.slice('/opt'.length)).href, context);
  }
  const isPackage = !/^[./#]|:/.test(specifier);
  const parents = [context.parentURL, ...(isPackage ? importPaths.map((path) => pathToFileURL(path).href) : [])];
  const errors: unknown[] = [];
  for (const parentURL of parents) {
    try {
      return await nextResolve(specifier, { ...context, parentURL });
    } catch (error) {
      errors.push(error);
    }
  }
  throw errors[0];
};
