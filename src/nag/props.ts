/** Options for `SafeQueueChecks`. */
export interface SafeQueueChecksProps {
  /**
   * Whether the report also lists notes and what could not be checked.
   *
   * @default false
   */
  readonly verbose?: boolean;

  /**
   * Whether acknowledged rules are copied to each resource's `cdk_nag` metadata, as an audit trail in the template.
   *
   * @default false
   */
  readonly writeSuppressionsToCloudFormation?: boolean;

  /**
   * A file written by `cdk-safe-queues check --write-baseline`, whose findings are set aside.
   *
   * @default - the settings' `baseline`, or none
   */
  readonly baselineFile?: string;

  /**
   * Whether a warning fails the synth, as an error does.
   *
   * @default - as the settings' `failOn` says, or false
   */
  readonly failOnWarnings?: boolean;

  /**
   * Whether the synth fails when anything could not be checked.
   *
   * @default - as the settings say, or false
   */
  readonly failOnNotChecked?: boolean;

  /**
   * The project's settings: parameters, rule severities, objectives and facts about the outside.
   *
   * @default - `cdk-safe-queues.yaml`, if it is in the working folder
   */
  readonly configFile?: string;

  /**
   * Whether to read no settings file at all.
   *
   * @default false
   */
  readonly ignoreConfigFile?: boolean;
}
