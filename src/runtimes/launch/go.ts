import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { builtOnce, runBuild, stampsOf } from './builds';
import { BOOTSTRAPS } from './paths';
import { CodeSource } from '../code/located';

/** How a Go executable lists the module that configures version 2 of the AWS SDK. Its version follows. */
const CONFIG_MODULE = 'dep\tgithub.com/aws/aws-sdk-go-v2/config\t';
/** Version 1.21 of that module is the first to read `AWS_ENDPOINT_URL`. */
const BEFORE_ENDPOINT_VARIABLE = /^v(0\.\d+|1\.(1?\d|20))\.\d+/;

/** The version of its AWS SDK, if that is one whose calls we cannot lead to the emulator. */
export function oldGoSdkIn(executable: string): string | undefined {
  const bytes = readFileSync(executable);
  const start = bytes.indexOf(CONFIG_MODULE);
  if (start < 0) return undefined;
  const versionAt = start + CONFIG_MODULE.length;
  return BEFORE_ENDPOINT_VARIABLE.exec(bytes.toString('latin1', versionAt, versionAt + 'v1.00.000'.length))?.[0];
}

/** Compiles a Go program for this machine, and gives the executable. Rejects with `InputError`. */
export async function compileGo({ path, module }: Extract<CodeSource, { kind: 'go' }>): Promise<string> {
  const folder = await builtOnce(['go', path, ...stampsOf(module)], (output) => {
    // An overlay adds a file to the program without writing into the user's folder.
    const overlay = join(output, 'overlay.json');
    writeFileSync(overlay, JSON.stringify({ Replace: { '0_cdk_safe_queues.go': join(BOOTSTRAPS, 'redirect.go') } }));
    const flags = ['-buildvcs=false', '-tags', 'lambda.norpc', '-overlay', overlay];
    return runBuild('go build', ['go', 'build', ...flags, '-o', join(output, 'bootstrap'), '.'], path);
  });
  return join(folder, 'bootstrap');
}
