import { createRequire } from 'node:module';
import { basename, join, parse } from 'node:path';
import type { BuildFailure, BuildOptions, Format, Loader } from 'esbuild';
import { shownPath } from './cannot-run';
import { isFileAt } from './folders';
import { CodeSource } from './located';
import { nodeFileOf, splitNodeHandler } from './node-entry';
import { InputError } from '../../aws/errors';

type EsbuildSource = Extract<CodeSource, { kind: 'esbuild' }>;

const SOURCE_EXTENSIONS = ['', '.ts', '.js', '.mts', '.mjs', '.cts', '.cjs', '.tsx'];
/** Lambda supplies these, so they are left to be found when the code runs. */
const SDK_PACKAGES = ['@aws-sdk/*', 'aws-sdk'];

/**
 * Bundles as `sam build` does, but never minifies, so that a stack trace can be read.
 * Returns the handler as it is named in the output. Throws `InputError`.
 */
export function bundleWithEsbuild(source: EsbuildSource, handler: string, outdir: string): string {
  const { modulePath, exportPath } = splitNodeHandler(handler);
  const esbuild = createRequire(join(source.esbuild, 'package.json'))(source.esbuild) as typeof import('esbuild');
  try {
    esbuild.buildSync({ ...optionsOf(source, modulePath), outdir });
  } catch (error) {
    const [first] = (error as BuildFailure).errors ?? [];
    const file = first?.location && `${shownPath(join(source.path, first.location.file))}:${first.location.line}`;
    const place = file || shownPath(source.path);
    throw new InputError(`${place}: esbuild failed: ${first?.text ?? (error as Error).message}`);
  }
  // esbuild drops the folders that all the entry points share.
  const builtPath = nodeFileOf(outdir, modulePath) ? modulePath : basename(modulePath);
  return [builtPath, ...exportPath].join('.');
}

function optionsOf({ path, properties }: EsbuildSource, modulePath: string): BuildOptions {
  const list = (name: string): string[] => [properties[name] ?? []].flat().map(String);
  const pairs = (name: string): Record<string, string> =>
    Object.fromEntries(list(name).map((pair) => pair.split(/=(.*)/s, 2)));
  const withExtension = (entry: string): string =>
    SOURCE_EXTENSIONS.map((extension) => join(path, entry + extension)).find(isFileAt) ?? join(path, entry);

  const entries = list('EntryPoints').length > 0 ? list('EntryPoints') : [modulePath];
  const ofHandler = entries.filter((entry) => parse(entry).name === basename(modulePath));
  const format = (list('Format')[0] ?? 'cjs') as Format;
  return {
    absWorkingDir: path,
    entryPoints: (ofHandler.length === 1 ? ofHandler : entries).map(withExtension),
    bundle: true,
    platform: 'node',
    format,
    target: list('Target')[0] ?? 'es2020',
    outExtension: format === 'esm' ? { '.js': '.mjs' } : undefined,
    external: [...list('External'), ...list('Exclude'), ...SDK_PACKAGES, '/opt/*'],
    packages: list('Packages')[0] as BuildOptions['packages'],
    mainFields: list('MainFields')[0]?.split(','),
    loader: pairs('Loader') as Record<string, Loader>,
    banner: pairs('Banner'),
    define: pairs('Define'),
    sourcemap: 'inline',
    sourcesContent: false,
    logLevel: 'silent',
  };
}
