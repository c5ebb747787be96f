import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { localCopyOf } from './assets';
import { CannotRun } from './cannot-run';
import { foldersUpFrom, isFileAt, isFolderAt, moduleFoldersFrom, onPath } from './folders';
import { CodeSource, LocatedCode, LocatedLayer, RuntimeFamily } from './located';
import { nodeFileOf, splitNodeHandler } from './node-entry';
import { LambdaFunction } from '../../topology';
import { DeclaredContent } from '../../topology/function-code';

const SAM_BUILD = join('.aws-sam', 'build');

const FAMILIES: readonly (readonly [RegExp, RuntimeFamily])[] = [
  [/^nodejs/, 'node'],
  [/^python3/, 'python'],
  [/^java/, 'java'],
  [/^(provided|go1)/, 'provided'],
];

/** Finds a function's code on this machine. It only looks: nothing is built, written or run. */
export function locateCode(fn: LambdaFunction): LocatedCode | CannotRun {
  if (!fn.code) return { problem: 'remote' };
  const { runtime, handler, content, layers } = fn.code();
  const declared = declaredSource(content);
  if ('problem' in declared && declared.problem === 'image') return declared;
  const family = FAMILIES.find(([pattern]) => pattern.test(runtime))?.[1];
  if (!family) return { problem: 'runtime', runtime };

  const builtFolder = builtFolderOf(content);
  const runnable = 'problem' in declared ? declared : runnableSource(declared, content, family, runtime, handler);
  const source: CodeSource | CannotRun =
    'problem' in runnable && builtFolder ? { kind: 'folder', path: builtFolder } : runnable;
  const located = layers.map(locateLayer);
  const found = located.filter((layer) => layer !== undefined);
  // A layer may bring the bootstrap of a custom runtime.
  const mayStartFromLayer = family === 'provided' && found.length > 0 && !('problem' in declared);
  const chosen = 'problem' in source && mayStartFromLayer ? declared : source;
  if ('problem' in chosen) return chosen;

  const sources = [chosen, ...found.map((layer) => layer.source)];
  return {
    family,
    runtime,
    handler,
    source: chosen,
    layers: found,
    missingLayers: layers.filter((_, index) => !located[index]).map(({ name }) => name),
    isComplete: found.length === layers.length && [content, ...layers].every(({ origin }) => origin.kind !== 'path'),
    builtFolder,
    projectFolder: dirname(content.templateFile),
    watchPaths: sources.flatMap((each) => pathsToWatch(each, content)),
  };
}

/** A build also takes sources from outside the function's own folder, such as a package that functions share. */
function pathsToWatch(source: CodeSource, { templateFile }: DeclaredContent): string[] {
  if (source.kind === 'inline') return [];
  if (source.kind === 'go') return [source.module];
  return source.kind === 'esbuild' ? [source.path, resolve(dirname(templateFile))] : [source.path];
}

function declaredSource({ origin, templateFile }: DeclaredContent): CodeSource | CannotRun {
  if (origin.kind === 'inline') return origin;
  if (origin.kind === 'image') return { problem: 'image' };
  if (origin.kind === 'outside') return { problem: 'remote' };
  const path = origin.kind === 'path' ? origin.path : localCopyOf(origin.key, templateFile);
  if (path === undefined) return { problem: 'remote' };
  if (!existsSync(path)) return { problem: 'missing', path };
  return { kind: isFolderAt(path) ? 'folder' : 'archive', path };
}

/** A source folder runs as it is only if it holds what the runtime starts from. */
function runnableSource(
  source: CodeSource,
  content: DeclaredContent,
  family: RuntimeFamily,
  runtime: string,
  handler: string,
): CodeSource | CannotRun {
  if (source.kind !== 'folder') return source;
  const { path } = source;
  if (content.buildMethod === 'esbuild' && !isBuildOutput(content)) {
    const copies = moduleFoldersFrom(path).map((folder) => join(folder, 'esbuild'));
    const esbuild = copies.find(isFolderAt);
    return esbuild
      ? { kind: 'esbuild', path, properties: content.buildProperties, esbuild }
      : { problem: 'no-esbuild' };
  }
  const lacks = missingEntry(path, content, family, runtime, handler);
  const isGo = family === 'provided' && lacks !== undefined && readdirSync(path).some((name) => name.endsWith('.go'));
  if (isGo && onPath('go')) return { kind: 'go', path, module: foldersUpFrom(path).find(holds('go.mod')) ?? path };
  const isMaven = family === 'java' && lacks !== undefined && isFileAt(join(path, 'pom.xml'));
  if (isMaven && onPath('mvn')) return { kind: 'maven', path };
  return lacks === undefined ? source : { problem: 'not-built', path, lacks };
}

/** A handler's module may come from a layer, so a missing one counts only where there are sources to build. */
function missingEntry(
  folder: string,
  { buildMethod }: DeclaredContent,
  family: RuntimeFamily,
  runtime: string,
  handler: string,
): string | undefined {
  if (family === 'provided') {
    const name = executableName(runtime, handler);
    return isFileAt(join(folder, name)) ? undefined : name;
  }
  if (family === 'java') {
    const classFile = `${handler.split('::')[0].replaceAll('.', '/')}.class`;
    const hasJars = [folder, join(folder, 'lib')].some((each) => jarsIn(each).length > 0);
    return hasJars || isFileAt(join(folder, classFile)) ? undefined : 'compiled classes';
  }
  if (family === 'python') return undefined;
  const { modulePath } = splitNodeHandler(handler);
  const hasSources = buildMethod === 'makefile' || [`${modulePath}.ts`, 'tsconfig.json'].some(isIn(folder));
  return hasSources && !nodeFileOf(folder, modulePath) ? `${modulePath}.js` : undefined;
}

function isIn(folder: string): (name: string) => boolean {
  return (name) => isFileAt(join(folder, name));
}

function holds(name: string): (folder: string) => boolean {
  return (folder) => isFileAt(join(folder, name));
}

export function executableName(runtime: string, handler: string): string {
  return runtime.startsWith('go1') ? handler : 'bootstrap';
}

export function jarsIn(folder: string): string[] {
  const names = isFolderAt(folder) ? readdirSync(folder).sort() : [];
  return names.filter((name) => name.endsWith('.jar')).map((name) => join(folder, name));
}

function locateLayer(content: DeclaredContent): LocatedLayer | undefined {
  const source = declaredSource(content);
  if ('problem' in source) return undefined;
  const { buildMethod } = content;
  if (buildMethod === undefined || isBuildOutput(content)) return { source, prefix: '' };
  const built = builtFolderOf(content);
  if (built) return { source: { kind: 'folder', path: built }, prefix: '' };
  return { source, prefix: /^(nodejs|python)/.exec(buildMethod)?.[0] ?? '' };
}

/** The template that `sam build` writes keeps the instructions that it has already followed. */
function isBuildOutput({ templateFile }: DeclaredContent): boolean {
  return templateFile.includes(sep + SAM_BUILD + sep);
}

function builtFolderOf({ name, templateFile }: DeclaredContent): string | undefined {
  const folder = join(dirname(templateFile), SAM_BUILD, basename(name));
  return isFolderAt(folder) ? folder : undefined;
}
