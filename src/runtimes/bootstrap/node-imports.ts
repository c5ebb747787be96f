/** Node's hooks for `import`. They find a layer's files, and the packages that Lambda would supply. */
import type { InitializeHook, ResolveHook } from 'node:module';
import { pathToFileURL } from 'node:url';
import { NodeStart } from './messages';

let places: Pick<NodeStart, 'importPaths' | 'layersFolder'>;

export const initialize: InitializeHook<typeof places> = (data) => {
  places = data;
};

export const resolve: ResolveHook = async (specifier, context, nextResolve) => {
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
