import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Build, runCommand } from './build';
import { InputError } from '../../../../aws/errors';
import { STAND_IN_REGION } from '../../../../aws/unknown';
import { isJsonObject, JsonObject, parseJson } from '../../../../common/json';
import { guardian } from '../../../../runtimes/processes/guardian';
import { readText } from '../../../../template/files/read';

/** What the CDK CLI adds to an app's context for `cdk synth`. */
const CLI_CONTEXT = {
  'aws:cdk:enable-path-metadata': true,
  'aws:cdk:enable-asset-metadata': true,
  'aws:cdk:bundling-stacks': ['**'],
};

/**
 * The build of the CDK app that the path is, or whose output it is. Undefined for any other path.
 *
 * An assembly holds copies of the handlers, so an edit shows only after a new synthesis. This runs the app as the CDK
 * CLI would, which is sooner done than the CLI itself and asks nothing of AWS. It writes into a folder of its own, so
 * that a broken edit leaves the user's assembly as it was.
 */
export function cdkBuild(path: string, region: string | undefined): Build | undefined {
  const folder = [path, dirname(path)].find((each) => existsSync(join(each, 'cdk.json')));
  if (folder === undefined) return undefined;
  const { app, output = 'cdk.out' } = readObject(join(folder, 'cdk.json'));
  const assembly = resolve(folder, String(output));
  if (typeof app !== 'string' || (folder !== path && assembly !== resolve(path))) return undefined;

  mkdirSync(assembly, { recursive: true });
  const outdir = mkdtempSync(join(assembly, '.watch-'));
  guardian().adopt(outdir);
  return {
    command: app,
    folder,
    paths: [outdir],
    run: (signal) => synthesize(folder, outdir, region, signal),
    cleanUp: () => rmSync(outdir, { recursive: true, force: true }),
  };
}

/** Runs the app in the folder's `cdk.json`, as `cdk synth` would. */
export async function synthesize(
  folder: string,
  outdir: string,
  region: string | undefined,
  signal: AbortSignal,
): Promise<void> {
  const { app, build, context } = readObject(join(folder, 'cdk.json'));
  const lookups = join(folder, 'cdk.context.json');
  const wholeContext = { ...(existsSync(lookups) && readObject(lookups)), ...(context as JsonObject), ...CLI_CONTEXT };
  const variables = {
    CDK_OUTDIR: outdir,
    CDK_CONTEXT_JSON: JSON.stringify(wholeContext),
    CDK_DEFAULT_REGION: region ?? process.env.CDK_DEFAULT_REGION ?? STAND_IN_REGION,
  };
  if (typeof build === 'string') await runCommand(build, folder, {}, signal);
  const isScript = /^\S+\.[cm]?js$/.test(String(app));
  await runCommand(isScript ? `node ${app}` : String(app), folder, variables, signal);
}

function readObject(file: string): JsonObject {
  const value = parseJson(readText(file));
  if (!isJsonObject(value)) throw new InputError(`${file} is not a JSON object. Run "npx cdk synth" to see why.`);
  return value;
}
