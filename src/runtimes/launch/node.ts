import { realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { Launcher } from './launcher';
import { BOOTSTRAPS, codeVariables, localSearchPath } from './paths';
import { isInside } from '../../common/paths';
import { NodeStart } from '../bootstrap/messages';
import { LocatedCode } from '../code/located';
import { nodeEntryOf, nodeModulePaths, splitNodeHandler } from '../code/node-entry';

const LAST_VERSION_WITH_CALLBACKS = 22;
const INSTALL_THE_PACKAGE =
  'If it is a package, even one that Lambda supplies, add it to the project with "npm install".';
const DEPLOY_THE_PACKAGE =
  'If it is part of the AWS SDK, add it to the project with "npm install". ' +
  'Bundle any other package, or put it in a layer.';

/** Runs the code on the Node.js that runs us. */
export function nodeLauncher(code: LocatedCode): Launcher {
  const wanted = Number(/\d+/.exec(code.runtime)?.[0]);
  const actual = Number.parseInt(process.versions.node);
  return {
    otherVersion: wanted === actual ? undefined : `Node.js ${actual}`,
    importRemedy: code.isComplete ? DEPLOY_THE_PACKAGE : INSTALL_THE_PACKAGE,
    program({ variables, prepare }) {
      const prepared = prepare();
      const { folder, layersFolder, handler } = prepared;
      const { modulePath, exportPath } = splitNodeHandler(handler);
      const entry = nodeEntryOf(prepared);
      const modulePaths = [...localSearchPath(variables.NODE_PATH, prepared), ...nodeModulePaths(prepared, code)];
      // Hooks for `import` cost a thread, so they are left out where Node by itself finds the right packages.
      const needsHooks =
        code.isComplete || layersFolder !== undefined || modulePaths.some((path) => !isInside(dirname(path), folder));
      const start: NodeStart = {
        module: entry?.file ?? modulePath,
        exportPath,
        isModule: entry?.isModule ?? false,
        importPaths: needsHooks ? modulePaths : undefined,
        layersFolder,
        deployed: code.isComplete ? [realpathSync(folder), ...(layersFolder ? [layersFolder] : [])] : undefined,
        hasCallbacks: wanted <= LAST_VERSION_WITH_CALLBACKS,
      };
      const flags = code.source.kind === 'esbuild' ? ['--enable-source-maps'] : [];
      return {
        command: [process.execPath, ...flags, join(BOOTSTRAPS, 'node.js'), JSON.stringify(start)],
        directory: folder,
        variables: { ...codeVariables(prepared, variables), NODE_PATH: [...modulePaths, folder].join(delimiter) },
        hasPipe: true,
        guardsItself: true,
      };
    },
  };
}
