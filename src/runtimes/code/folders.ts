import { readFileSync, statSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { isJsonObject, JsonObject, parseJson } from '../../common/json';

export function isFileAt(path: string): boolean {
  return kindAt(path) === 'file';
}

export function isFolderAt(path: string): boolean {
  return kindAt(path) === 'folder';
}

function kindAt(path: string): 'file' | 'folder' | undefined {
  try {
    return statSync(path).isDirectory() ? 'folder' : 'file';
  } catch {
    return undefined;
  }
}

/** The folder, and each one above it. */
export function foldersUpFrom(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUpFrom(parent)];
}

/** The `node_modules` that Node would search from each of these folders, and then from the working folder. */
export function moduleFoldersFrom(...folders: readonly string[]): string[] {
  const above = new Set([...folders, process.cwd()].flatMap(foldersUpFrom));
  return [...above].map((folder) => join(folder, 'node_modules')).filter(isFolderAt);
}

/** Empty when the file is not there, or holds no JSON object. */
export function objectInFile(file: string): JsonObject {
  const value = isFileAt(file) ? parseJson(readFileSync(file, 'utf8').replace(/^\uFEFF/, '')) : undefined;
  return isJsonObject(value) ? value : {};
}

/** The first file of this name on the PATH. */
export function onPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => folder !== '');
  return folders.flatMap((folder) => [join(folder, name), join(folder, `${name}.exe`)]).find(isFileAt);
}
