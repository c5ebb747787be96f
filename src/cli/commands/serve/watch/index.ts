/** `serve --watch`. Only that flag loads this. */
import { Build, commandBuild } from './build';
import { cdkBuild } from './cdk-build';
import { Edits } from './edits';
import { InputError } from '../../../../aws/errors';
import { isInside } from '../../../../common/paths';
import { plural } from '../../../../common/text';
import { ServedApp } from '../../../../control/served-app';
import type { FailedStart } from '../../../../runtimes';
import { loadSettings } from '../../../../settings';
import type { Reading } from '../../../../template';
import { requireAllRead } from '../../../../template/files/unreadable';
import { Topology } from '../../../../topology';
import { deployErrors } from '../../../../topology/deploy-errors';
import { DEFAULT_PATH, readInputs } from '../../../options/inputs';
import { ServeOptions } from '../options';
import { ReloadNews } from '../output';
import { describeDeployError } from '../wording';

/** Keeps a served app in step with its sources. */
export class Watch {
  /** What `serve` reads. */
  public readonly paths: readonly string[];
  public readonly build?: Build;
  private readonly stopping = new AbortController();
  private edits?: Edits;
  /** The files that have changed since the version that is live. */
  private readonly changedFiles = new Set<string>();

  constructor(
    given: readonly string[],
    private readonly options: ServeOptions,
  ) {
    const paths = given.length > 0 ? given : [DEFAULT_PATH];
    if (options.build !== undefined) this.build = commandBuild(options.build, paths);
    else if (paths.length === 1) this.build = cdkBuild(paths[0], options.region ?? options.settings?.region);
    this.paths = this.build?.paths ?? paths;
  }

  /** The output of an earlier build may be stale, so the first version is built too. */
  public async buildFirst(): Promise<void> {
    try {
      await this.build?.run(this.stopping.signal);
    } catch (error) {
      if (!(error instanceof InputError) || this.options.build !== undefined) throw error;
      const advice = 'If the app needs more to synthesize, give it: --build "npx cdk synth --quiet -c env=dev".';
      const [problem, ...output] = error.lines;
      throw new InputError(`${problem} ${advice}`, output);
    }
  }

  /** Gives the functions that do not start in the first version. */
  public async start(app: ServedApp, reading: Reading, tell: (news: ReloadNews) => void): Promise<string[]> {
    const onEdit = async (files: string[]): Promise<void> => {
      for (const file of files) this.changedFiles.add(file);
      const news = await this.reload(app).catch(failureOf);
      if (!this.stopping.signal.aborted) tell(news);
    };
    const onError = ({ message }: Error): void => tell({ type: 'reload-failed', lines: [`Cannot watch: ${message}`] });
    this.edits = new Edits(onEdit, onError);
    const [failures] = await Promise.all([app.tryCode(), this.edits.start(this.sourcesOf(app, reading))]);
    return failures.flatMap(describeFailedStart);
  }

  public async close(): Promise<void> {
    this.stopping.abort();
    await this.edits?.close();
  }

  private async reload(app: ServedApp): Promise<ReloadNews> {
    await this.build?.run(this.stopping.signal);
    const settings = loadSettings(this.options.config);
    const reading = readInputs(this.paths, { ...this.options, settings });
    requireAllRead(reading.files);
    const refusals = newDeployErrors(reading.topology, app.emulator.topology);
    if (refusals.length > 0) return { type: 'reload-failed', lines: refusals };

    const { broken, leftOver } = await app.reload(reading.topology, settings, [...this.changedFiles]);
    if (broken.length > 0) return { type: 'reload-failed', lines: broken.flatMap(describeFailedStart) };
    this.changedFiles.clear();
    this.edits!.add(this.sourcesOf(app, reading));
    const lines = leftOver.map(
      ({ label, size }) => `${label} is no longer in the stack. It stays here, with its ${plural(size, 'message')}.`,
    );
    return { type: 'reloaded', lines };
  }

  /** With a build, its output changes only because its sources did, and so is not watched. */
  private sourcesOf(app: ServedApp, { files }: Reading): string[] {
    const { build, paths } = this;
    const settingsFile = this.options.settings ? [this.options.settings.file] : [];
    const code = app.runner?.watchPaths ?? [];
    if (!build) return [...settingsFile, ...paths, ...files.read, ...code];
    const outsideCode = code.filter((path) => ![build.folder, ...paths].some((folder) => isInside(folder, path)));
    return [...settingsFile, build.folder, ...outsideCode];
  }
}

function failureOf(error: Error): ReloadNews {
  return { type: 'reload-failed', lines: error instanceof InputError ? error.lines : String(error.stack).split('\n') };
}

function describeFailedStart({ fn, error }: FailedStart): string[] {
  const [first, ...trace] = (error instanceof InputError ? error.message : String(error.stack)).split('\n');
  return [`${fn.label} does not start: ${first}`, ...trace];
}

/** An edit that AWS would refuse is a broken edit. What it refused already was listed at the start. */
function newDeployErrors(next: Topology, live: Topology): string[] {
  const refusedBefore = new Set(deployErrors(live).map(({ part }) => part.id));
  return deployErrors(next)
    .filter(({ part }) => !refusedBefore.has(part.id))
    .map((error) => describeDeployError(error, next));
}
