import { PreparedCode } from '../code/prepared';
import { Program } from '../processes/child';

/** The real seconds to start, for a function that may compile first. */
export const BUILD_LIMIT = 300;

/** What is known by the time that a function's first process starts. */
export interface LaunchContext {
  /** Those of Lambda, the template and the settings. */
  readonly variables: Readonly<Record<string, string>>;
  /** Lays out the code. Throws `InputError`. */
  prepare(): PreparedCode;
}

/** How one function's processes are started on this machine. */
export interface Launcher {
  /** The name and version of this machine's interpreter, when it is not the version that the runtime names. */
  readonly otherVersion?: string;
  /** The real seconds that a process has to start, if it needs more than Lambda's ten. */
  readonly initLimit?: number;
  /** What to do about a module that cannot be imported. */
  readonly importRemedy?: string;
  /** A program with a pipe speaks to us over that. Any other uses Lambda's Runtime API. */
  program(context: LaunchContext): Program | Promise<Program>;
}
