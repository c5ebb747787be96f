import { join } from 'node:path';
import { foldersUpFrom, isFileAt, isFolderAt, moduleFoldersFrom, objectInFile } from './folders';
import { LocatedCode } from './located';
import { PreparedCode } from './prepared';

/** In the order in which Lambda tries them. */
const EXTENSIONS = ['', '.js', '.mjs', '.cjs'];

/** What Node loads for a handler. */
export interface NodeEntry {
  readonly file: string;
  /** The names that lead from the module's exports to the handler. */
  readonly exportPath: readonly string[];
  /** It is an ES module. */
  readonly isModule: boolean;
}

/** `src/app.routes.handler` is the export `routes.handler` of `src/app`. */
export function splitNodeHandler(handler: string): { modulePath: string; exportPath: string[] } {
  const nameStart = handler.lastIndexOf('/') + 1;
  const [name, ...exportPath] = handler.slice(nameStart).split('.');
  return { modulePath: handler.slice(0, nameStart) + name, exportPath };
}

export function nodeFileOf(folder: string, modulePath: string): string | undefined {
  return EXTENSIONS.map((extension) => join(folder, modulePath + extension)).find(isFileAt);
}

/** Undefined when the code has no file of the handler's name. */
export function nodeEntryOf(prepared: PreparedCode): NodeEntry | undefined {
  const { modulePath, exportPath } = splitNodeHandler(prepared.handler);
  const file = nodeFileOf(prepared.folder, modulePath);
  if (file === undefined) return undefined;
  const isModule = file.endsWith('.mjs') || (file.endsWith('.js') && isInModulePackage(join(file, '..')));
  return { file, exportPath, isModule };
}

/** Where else a handler's imports are sought: in its layers, and then in the project. */
export function nodeModulePaths({ layersFolder }: PreparedCode, code: LocatedCode): string[] {
  const { source, builtFolder, projectFolder, runtime } = code;
  const forVersion = `node${/\d+/.exec(runtime)?.[0]}`;
  const inLayers = layersFolder ? [join(layersFolder, 'nodejs', forVersion), join(layersFolder, 'nodejs')] : [];
  const own = [...(builtFolder ? [builtFolder] : []), ...inLayers].map((folder) => join(folder, 'node_modules'));
  const near = source.kind === 'folder' || source.kind === 'esbuild' ? [source.path] : [];
  return [...own.filter(isFolderAt), ...moduleFoldersFrom(...near, projectFolder)];
}

/** Whether Node takes the `.js` files of this folder as ES modules. */
export function isInModulePackage(folder: string): boolean {
  const manifests = foldersUpFrom(folder).map((each) => join(each, 'package.json'));
  const nearest = manifests.find(isFileAt);
  return nearest !== undefined && objectInFile(nearest).type === 'module';
}
