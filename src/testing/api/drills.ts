import type { HandlerOptions, LoadedHandler } from './consumers';
import type { Reference, SourceOptions, Time } from './inputs';

/** What you need of a queue. Missing an objective is an error if you set it, and a warning under the default. */
export interface DrillObjectives {
  /** How soon someone is paged after a consumer stops or fails, or a message is parked. @default 1 hour */
  readonly pageWithin?: Time;
  /** How long a dependency may fail without a message being parked or lost. @default 10 minutes */
  readonly rideOut?: Time;
  /** How long one message takes, where the template does not tell. */
  readonly processingTime?: Time;
}

export interface DrillTestOptions extends SourceOptions, HandlerOptions, DrillObjectives {
  /** `auto` runs each queue's function's own code, as `drill --handlers` does. */
  readonly handlers?: 'auto';
  /** With `handlers`: the URL of a local emulator for the services that we do not emulate. @default none */
  readonly forward?: string;
  /** Sends DynamoDB's calls there too. @default false */
  readonly forwardDynamoDb?: boolean;
  /** @default every work queue; with a handler, the only one that a function consumes */
  readonly queue?: Reference;
  /**
   * The real handler of the queue's function, or `{ load }` to import it in the function's environment.
   * @default a modelled one
   */
  readonly handler?: ((event: never, context: never, callback: never) => unknown) | LoadedHandler;
  /**
   * The body of the nth healthy message, as the queue holds it: text, or a value for JSON. Each must differ.
   * It is needed with `handler`. With `handlers`, it wins over the samples in the settings.
   */
  readonly message?: (n: number) => unknown;
  /** A body that the handler cannot process. @default text that is not JSON */
  readonly poison?: unknown;
  /** Every side effect so far, such as a mock's calls. What the handler sends to SQS or SNS is seen without it. */
  readonly sideEffects?: () => readonly unknown[];
  /** @default all */
  readonly drills?: readonly DrillTestResult['drill'][];
  /** The same seed and options replay the same runs. @default 1 */
  readonly seed?: number;
  /** Messages in a burst. @default 100 */
  readonly burst?: number;
  /** Messages a second during an outage. @default one a minute */
  readonly rate?: number;
  /** Objectives for single queues, by label, logical ID or name. They win over those for all queues. */
  readonly perQueue?: Readonly<Record<string, DrillObjectives>>;
  /** The least severity that makes a failed drill one of the `problems`. @default as the settings say, or error */
  readonly failOn?: 'error' | 'warning' | 'info' | 'never';
  /** No other template holds alarms, subscribers or policies for these queues. @default as the settings say */
  readonly complete?: boolean;
  /** Real time for which the clock stands still while the handler waits on real I/O. @default 4 seconds */
  readonly ioLimit?: Time;
}

export interface DrillTestReport {
  /** A text for each drill that failed at `failOn` or worse, or that could not be settled. Expect it to be empty. */
  readonly problems: readonly string[];
  readonly results: readonly DrillTestResult[];
  /** What the `drill` command would print. */
  readonly text: string;
}

/** What one drill showed about one work queue. */
export interface DrillTestResult {
  readonly drill: 'delivery' | 'poison' | 'outage' | 'slow' | 'burst' | 'flaky';
  readonly queue: {
    readonly label: string;
    readonly logicalId: string;
    readonly name: string;
    readonly arn: string;
    readonly url: string;
  };
  /** `skipped`: the drill could not run, or its answer rests on something that the templates do not tell. */
  readonly verdict: 'pass' | 'fail' | 'skipped';
  /** Only a failed drill has a severity and an impact. */
  readonly severity?: 'error' | 'warning';
  /** Broken today, lost on a bad day, unseen, or a thin margin. */
  readonly impact?: 'broken' | 'lost' | 'unseen' | 'margin';
  /** The findings of `check` to act on, so that a failed drill passes. */
  readonly cures: readonly { readonly rule: string; readonly resource: string; readonly fix: string }[];
  /** The harm that failed the drill, or that a skipped drill suspects. */
  readonly harm?:
    'lost' | 'unseen' | 'late' | 'stuck' | 'backlog' | 'parked' | 'twice' | 'disorder' | 'fragile' | 'loop' | 'refused';
  /** The result in one or two words. */
  readonly headline: string;
  /** What happened to the messages, when, and who was told. */
  readonly summary: string;
  readonly figures: readonly DrillTestFigure[];
  /** What the drill took for granted, each a sentence. */
  readonly assumptions: readonly string[];
  /** On failure, the story of one message that shows it. `at` is in seconds since the run began. */
  readonly story: readonly { readonly at: number; readonly text: string }[];
  readonly seed: number;
}

/** Something that a drill measured. */
export interface DrillTestFigure {
  /** As in the JSON of the `drill` command, such as `pagedAfter`. */
  readonly name: string;
  readonly label: string;
  readonly unit: 'seconds' | 'messages' | 'invocations' | 'groups';
  /** Null is a time that never came. */
  readonly value: number | null;
  /** Which way is safer. It is left out for a figure that only describes the run. */
  readonly better?: 'lower' | 'higher';
}
