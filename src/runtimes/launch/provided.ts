import { closeSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { compileGo, oldGoSdkIn } from './go';
import { BUILD_LIMIT, Launcher } from './launcher';
import { codeVariables } from './paths';
import { InputError } from '../../aws/errors';
import { CannotRun, describeCannotRun } from '../code/cannot-run';
import { isFileAt } from '../code/folders';
import { executableName } from '../code/locate';
import { LocatedCode } from '../code/located';

const ELF_MAGIC = '\x7fELF';
/** Where the header of a Linux executable names its processor, and the numbers of Lambda's two. */
const MACHINE_OFFSET = 18;
const MACHINES: Readonly<Record<string, number>> = { x64: 62, arm64: 183 };

/** Runs the code's own executable, such as a Go program or a custom runtime's `bootstrap`. */
export function providedLauncher({ source, runtime, handler }: LocatedCode): Launcher | CannotRun {
  const name = executableName(runtime, handler);
  const inPlace = source.kind === 'folder' ? join(source.path, name) : '';
  if (isFileAt(inPlace) && isForeign(inPlace)) return { problem: 'foreign-executable', path: inPlace };
  return {
    initLimit: source.kind === 'go' ? BUILD_LIMIT : undefined,
    async program({ variables, prepare }) {
      const prepared = prepare();
      const { folder, layersFolder = folder } = prepared;
      const places = [join(folder, name), join(layersFolder, name)];
      const executable = source.kind === 'go' ? await compileGo(source) : places.find(isFileAt);
      const path = source.kind === 'inline' ? folder : source.path;
      if (!executable) throw new InputError(describeCannotRun({ problem: 'not-built', path, lacks: name }));
      if (isForeign(executable)) throw new InputError(describeCannotRun({ problem: 'foreign-executable', path }));
      const oldSdk = oldGoSdkIn(executable);
      if (oldSdk) throw new InputError(describeCannotRun({ problem: 'old-go-sdk', version: oldSdk }));
      return { command: [executable], directory: folder, variables: codeVariables(prepared, variables) };
    },
  };
}

function isForeign(executable: string): boolean {
  const header = Buffer.alloc(MACHINE_OFFSET + 2);
  const file = openSync(executable, 'r');
  readSync(file, header);
  closeSync(file);
  if (!header.toString('latin1').startsWith(ELF_MAGIC)) return false;
  return process.platform !== 'linux' || header.readUInt16LE(MACHINE_OFFSET) !== MACHINES[process.arch];
}
