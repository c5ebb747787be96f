import type { Secret } from '../common/secret';
import type { RuleSeverities } from '../rules';
import type { ParameterValues } from '../template';
import type { Objectives } from '../topology/objectives';
import type { Severity } from '../topology/severity';

/** A name, pattern or path from the file, with the place to blame if it matches nothing. */
export interface WrittenSetting {
  readonly text: string;
  /** The file and the line, as in `cdk-safe-queues.yaml:7`. */
  readonly place: string;
}

/** The values of one parameter file, or of the `parameters` section. */
export interface ParameterSet {
  readonly values: ParameterValues;
  /** The names of the values. */
  readonly names: readonly WrittenSetting[];
  readonly region?: string;
  /** The files, folders and globs that it is for. With none, it is for every template. */
  readonly templates: readonly WrittenSetting[];
}

export interface OutsideSettings {
  readonly pagingTopics: readonly WrittenSetting[];
  /** These two hold `*` where the file says `true`. */
  readonly alarmsRoutedElsewhere: readonly WrittenSetting[];
  readonly alarmsMadeElsewhere: readonly WrittenSetting[];
  readonly complete?: boolean;
}

/** How to run one function or container worker. */
export interface HandlerSettings {
  readonly name: WrittenSetting;
  /** A line for the shell, or a program and its arguments. */
  readonly command?: string | readonly string[];
  /** Relative to the working folder. */
  readonly directory: string;
  readonly environment: Readonly<Record<string, string>>;
}

/** The messages that `drill --handlers` sends to one queue. */
export interface SampleSettings {
  readonly queue: string;
  readonly bodies: readonly string[];
  /** Relative to the working folder. */
  readonly file?: string;
  readonly poison?: string;
}

/** What a settings file says. Times are in seconds. */
export interface Settings {
  readonly file: string;
  /** These two are relative to the folder of `file`. */
  readonly paths: readonly WrittenSetting[];
  readonly exclude: readonly string[];
  readonly region?: string;
  /** A later set wins over an earlier one. */
  readonly parameterSets: readonly ParameterSet[];
  readonly severities: RuleSeverities;
  /** Relative to the working folder. */
  readonly baseline?: string;
  readonly failOn?: Severity | 'never';
  readonly failOnNotChecked?: boolean;
  readonly objectives: Objectives;
  /** The names in `objectives.perQueue`. */
  readonly queueNames: readonly WrittenSetting[];
  readonly samples: readonly SampleSettings[];
  readonly outside: OutsideSettings;
  /** These two are values for handlers, by name. */
  readonly ssmParameters: ReadonlyMap<string, Secret>;
  readonly secrets: ReadonlyMap<string, Secret>;
  readonly handlers: readonly HandlerSettings[];
}
