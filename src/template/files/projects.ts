/** Where CDK, SAM and the Serverless Framework keep their sources and their output. */
import { basename, dirname, join, resolve } from 'node:path';
import { isAssembly } from './assembly';
import { isFile, readTextOfAnySize } from './read';
import { TOOLS, UnbuiltProject } from '../../common/file-account';
import { parseJson } from '../../common/json';
import { fieldsOf, textOf } from '../values';

export const SAM_FOLDER = '.aws-sam';
export const SAM_TEMPLATE = join(SAM_FOLDER, 'build', 'template.yaml');
export const SERVERLESS_FOLDER = '.serverless';
/** The `create-stack` template beside it holds only the deployment bucket. */
export const SERVERLESS_TEMPLATE = join(SERVERLESS_FOLDER, 'cloudformation-template-update-stack.json');

export function toolConfiguredBy(fileName: string): keyof typeof TOOLS | undefined {
  if (fileName === 'cdk.json') return 'cdk';
  return /^serverless\.(ya?ml|json|ts|[cm]?js)$/.test(fileName) ? 'serverless' : undefined;
}

/** Whether this file configures a project whose templates are not there. */
export function isUnbuilt({ path, tool }: UnbuiltProject): boolean {
  const folder = dirname(path);
  const text = readTextOfAnySize(path);
  if (tool === 'serverless') return isService(text) && !isFile(join(folder, SERVERLESS_TEMPLATE));
  const { app, output = 'cdk.out' } = fieldsOf(parseJson(text));
  return app !== undefined && !isAssembly(resolve(folder, textOf(output)));
}

/** A SAM template, or a module of a program, may be called `serverless` too. */
export function isService(text: string): boolean {
  return /\bservice\W?\s*:/.test(text) && /\bprovider\W?\s*:/.test(text);
}

/** The files that a service's configuration takes in with `${file(…)}`, as absolute paths. */
export function filesIncludedBy(configuration: string, text: string): string[] {
  const references = [...text.matchAll(/\$\{file\(['"]?([^'"()]+)['"]?\)/g)];
  return references.map(([, path]) => resolve(dirname(configuration), path));
}

/** The absolute path of a template's folder or, for build output, of the project that it was built from. */
export function projectFolderOf(template: string): string {
  const folder = dirname(resolve(template));
  if (basename(folder) === SERVERLESS_FOLDER) return dirname(folder);
  return basename(dirname(folder)) === SAM_FOLDER ? dirname(dirname(folder)) : folder;
}
