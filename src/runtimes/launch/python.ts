import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { Launcher } from './launcher';
import { BOOTSTRAPS, codeVariables, localSearchPath } from './paths';
import { CannotRun, shownPath } from '../code/cannot-run';
import { foldersUpFrom, isFileAt, onPath } from '../code/folders';
import { LocatedCode } from '../code/located';

const PROBE = 'import site, sys; print(sys.executable, "%d.%d" % sys.version_info[:2], site.getuserbase(), sep="\\n")';
const IN_VIRTUAL_ENVIRONMENT = process.platform === 'win32' ? join('Scripts', 'python.exe') : join('bin', 'python');

interface Interpreter {
  readonly executable: string;
  readonly version: string;
  /** Where `pip install --user` puts packages. */
  readonly userBase: string;
}

const interpreters = new Map<string, Interpreter | undefined>();

/** Runs the code on the Python of the active virtual environment, of the project's, or else of the PATH. */
export function pythonLauncher(code: LocatedCode): Launcher | CannotRun {
  const command = pythonFor(code);
  const interpreter = command === undefined ? undefined : interpreterBehind(command);
  if (!interpreter) return { problem: 'no-interpreter', command: 'python3' };
  const { executable, version, userBase } = interpreter;
  const install = installCommand(executable, code);
  return {
    otherVersion: code.runtime === `python${version}` ? undefined : `Python ${version}`,
    importRemedy: `If it is a package, even one that Lambda supplies, add it with "${install}".`,
    program({ variables: { PYTHONPATH, ...variables }, prepare }) {
      const prepared = prepare();
      const { folder, layersFolder } = prepared;
      const layer = layersFolder && join(layersFolder, 'python');
      const inLayers = layer ? [join(layer, 'lib', code.runtime, 'site-packages'), layer] : [];
      const built = code.builtFolder === undefined ? [] : [code.builtFolder];
      const importPaths = [folder, ...built, ...inLayers, ...localSearchPath(PYTHONPATH, prepared)];
      return {
        // Output is not buffered, and no __pycache__ is written: that would change the hash of a CDK asset.
        command: [executable, '-u', '-B', join(BOOTSTRAPS, 'python.py'), ...importPaths],
        directory: folder,
        variables: { PYTHONUSERBASE: userBase, PYTHONUTF8: '1', ...codeVariables(prepared, variables) },
        hasPipe: true,
      };
    },
  };
}

function installCommand(python: string, { source }: LocatedCode): string {
  const requirements = source.kind === 'folder' ? join(source.path, 'requirements.txt') : '';
  return `${python} -m pip install${isFileAt(requirements) ? ` boto3 -r ${shownPath(requirements)}` : ''}`;
}

function pythonFor({ projectFolder }: LocatedCode): string | undefined {
  const { VIRTUAL_ENV } = process.env;
  const folders = [...foldersUpFrom(projectFolder), process.cwd()];
  const ofProject = folders.flatMap((folder) => [join(folder, '.venv'), join(folder, 'venv')]);
  const pythons = [...(VIRTUAL_ENV ? [VIRTUAL_ENV] : []), ...ofProject].map((each) =>
    join(each, IN_VIRTUAL_ENVIRONMENT),
  );
  return pythons.find(isFileAt) ?? onPath('python3') ?? onPath('python');
}

/** The command may be a version manager's shim, which is slow, and needs variables that a handler does not get. */
function interpreterBehind(command: string): Interpreter | undefined {
  if (!interpreters.has(command)) {
    const { status, stdout } = spawnSync(command, ['-S', '-c', PROBE], { encoding: 'utf8' });
    const [executable, version, userBase] = status === 0 ? stdout.split(/\r?\n/) : [];
    interpreters.set(command, version?.startsWith('3.') ? { executable, version, userBase } : undefined);
  }
  return interpreters.get(command);
}
