import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { synthesize } from '../../src/cli/commands/serve/watch/cdk-build';

export const EXAMPLES_FOLDER = join(__dirname, '..', '..', 'examples');

export function exampleNames(): string[] {
  return readdirSync(EXAMPLES_FOLDER).filter((name) => existsSync(join(EXAMPLES_FOLDER, name, 'cdk.json')));
}

/** Runs the app in an example's `cdk.json` as the CDK CLI would, and gives the path of its cloud assembly. */
export async function synthesizeExample(
  name: string,
  outdir = join(EXAMPLES_FOLDER, name, 'cdk.out'),
): Promise<string> {
  await synthesize(join(EXAMPLES_FOLDER, name), outdir, undefined, new AbortController().signal);
  return outdir;
}
