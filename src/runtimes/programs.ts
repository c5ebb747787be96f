import { prepareCode } from './code/prepare';
import { childVariables, SERVICE_ENDPOINT } from './launch/variables';
import { FunctionPlan, ProgramPlan, WorkerPlan } from './plan';
import { Program } from './processes/child';
import { Scratch } from './processes/scratch';
import { hasPlaceholder, showPlaceholders } from '../aws/unknown';
import { lambdaVariables } from '../driver/lambda-runtime';
import { regionOf } from '../driver/variables';
import { Emulator } from '../emulator';
import { resolvedVariables } from '../stores';
import { servedUrls } from '../wire/served-urls';

type Variables = Readonly<Record<string, string>>;

/** Gives the program, once the URL is known at which it calls AWS. Rejects with `InputError`. */
export type ProgramFactory = (endpoint: string) => Promise<Program>;

export interface ProgramOptions {
  readonly snapshot?: boolean;
}

/** Turns plans into programs. A function's code is laid out once, when its first process starts. */
export class Programs {
  private readonly scratch = new Scratch();

  constructor(
    private readonly emulator: Emulator,
    private readonly options: ProgramOptions,
  ) {}

  public ofFunction(plan: FunctionPlan, environment: Variables = {}): ProgramFactory {
    const { fn } = plan;
    const overridden = { ...plan, environment: { ...plan.environment, ...environment } };
    return this.factory(overridden, fn.label, regionOf(fn.arn), this.declaredBy(plan));
  }

  public ofWorker(plan: WorkerPlan): ProgramFactory {
    const { label, queueArn, variables } = plan.worker;
    return this.factory(plan, label, regionOf(queueArn), variables?.() ?? {});
  }

  /** The names of the function's variables whose values are not known before a deployment. */
  public standInsOf(plan: FunctionPlan): string[] {
    return standInsAmong(this.declaredBy(plan), plan.environment).map(([name]) => name);
  }

  public removeFiles(): void {
    this.scratch.remove();
  }

  private declaredBy({ fn, code }: FunctionPlan): Variables {
    const ofRuntime: Variables = code ? { AWS_EXECUTION_ENV: `AWS_Lambda_${code.runtime}` } : {};
    return { ...lambdaVariables(fn), ...ofRuntime, ...fn.environment, ...resolvedVariables(this.emulator, fn) };
  }

  private factory(
    plan: ProgramPlan & Partial<FunctionPlan>,
    label: string,
    region: string,
    declared: Variables,
  ): ProgramFactory {
    const { scratch, emulator } = this;
    const { snapshot } = this.options;
    const overrides = plan.environment;
    const build: ProgramFactory = async (endpoint) => {
      this.addCaveats(label, declared, overrides);
      const localize = servedUrls(() => endpoint, emulator.topology).withQueueUrls;
      const variables = childVariables({ region, endpoint, home: scratch.folderFor('home'), declared, overrides });
      const program = await plan.launcher!.program({
        variables: Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, localize(value)])),
        prepare: () => prepareCode(plan.code!, { scratch, snapshot, localize }),
      });
      if (!program.hasPipe) this.noteOwnEndpoints(label, overrides);
      return program;
    };
    let built: Promise<Program> | undefined;
    return (endpoint) => {
      // A build that failed is tried again, since the user may have mended the code.
      built ??= build(endpoint);
      built.catch(() => (built = undefined));
      return built;
    };
  }

  /** Only our own bootstraps bring us the calls that a program aims at another endpoint. */
  private noteOwnEndpoints(label: string, overrides: Variables): void {
    for (const variable of Object.keys(overrides).filter((name) => SERVICE_ENDPOINT.test(name))) {
      this.emulator.addCaveat(label, { kind: 'own-endpoint', variable });
    }
  }

  private addCaveats(label: string, declared: Variables, overrides: Variables): void {
    for (const [name, value] of standInsAmong(declared, overrides)) {
      this.emulator.addCaveat(`${label} variable ${name}`, {
        kind: 'variable-stand-in',
        value: showPlaceholders(value),
      });
    }
  }
}

function standInsAmong(declared: Variables, overrides: Variables): [name: string, value: string][] {
  return Object.entries(declared).filter(([name, value]) => hasPlaceholder(value) && !(name in overrides));
}
