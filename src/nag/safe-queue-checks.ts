import * as cdk from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import type { Pack } from './pack';
import { SafeQueueChecksProps } from './props';
import { QueueChecksReport } from './report';
import { ANY_VALUE, OptionRules, optionsProblem, PATH, TRUE_OR_FALSE } from '../common/option-rules';
import { cdkIsOlderThan } from '../constructs/private/cdk-version';
import {
  acknowledgementsOn,
  addNagSuppressions,
  recordAcknowledgement,
} from '../constructs/private/synthesis/acknowledge';

const FIRST_CDK_WITH_VALIDATIONS = '2.251.0';
const FIRST_CDK_TO_SHOW_PASSING_REPORTS = '2.253.0';

/** What later CDKs add. The package compiles against the oldest that it supports. */
interface CdkWithValidations {
  readonly Validations: { of(scope: IConstruct): { addPlugins(plugin: SafeQueueChecks): void } };
}

const PROPS: OptionRules<SafeQueueChecksProps> = {
  verbose: TRUE_OR_FALSE,
  writeSuppressionsToCloudFormation: TRUE_OR_FALSE,
  baselineFile: ANY_VALUE,
  failOnWarnings: TRUE_OR_FALSE,
  failOnNotChecked: TRUE_OR_FALSE,
  configFile: PATH,
  ignoreConfigFile: TRUE_OR_FALSE,
};

/**
 * A pack of rules that finds settings that lose, repeat, strand or expose messages, on any queue in the app.
 *
 * Register it with `SafeQueueChecks.addTo(app)`. It is a CDK validation plugin, so it runs beside cdk-nag 2, cdk-nag 3
 * or neither. It judges the synthesized templates, so it sees escape hatches and wiring across stacks.
 */
export class SafeQueueChecks implements cdk.IPolicyValidationPluginBeta1 {
  /** Has every synth of the app, or of one stage, run the checks. It works on every supported CDK. */
  public static addTo(stage: cdk.Stage, props?: SafeQueueChecksProps): SafeQueueChecks {
    if (!cdk.Stage.isStage(stage)) {
      throw new Error(
        'SafeQueueChecks.addTo takes an App or a Stage. To check one stack in a test, use validateScope.',
      );
    }
    const checks = new SafeQueueChecks(stage, props);
    if (cdkIsOlderThan(FIRST_CDK_WITH_VALIDATIONS)) {
      stage.policyValidationBeta1.push(checks);
    } else {
      (cdk as unknown as CdkWithValidations).Validations.of(stage).addPlugins(checks);
    }
    return checks;
  }

  /**
   * Waives a rule, such as `SafeQueues-no-dlq`, for a construct and everything in it.
   *
   * It does what `Validations.of(scope).acknowledge` does, which CDK has only from 2.252.
   */
  public static acknowledge(scope: IConstruct, ruleId: string, reason: string): void {
    if (!reason?.trim()) throw new Error(`${scope.node.path}: say why ${ruleId} is acknowledged. The reason is empty.`);
    const record = (construct: IConstruct): void => recordAcknowledgement(construct, { id: ruleId, reason });
    record(scope);
    if (!scope.node.scopes.some(cdk.Stack.isStack)) forEachStackIn(scope, record);
  }

  /** The pack's name in a validation report. */
  public readonly name: string;

  /** The same as `name`, under the name that cdk-nag's packs use. */
  public readonly readPackName: string;

  /** The IDs under which findings are reported and acknowledged. */
  public readonly ruleIds?: string[];

  /** The version that a validation report shows. This pack states none. */
  public readonly version?: string;

  private readonly pack: Pack;

  constructor(
    private readonly scope?: IConstruct,
    props: SafeQueueChecksProps = {},
  ) {
    const problem = optionsProblem('SafeQueueChecks', props, PROPS);
    if (problem) throw new Error(problem);
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- an app without the pack never loads the rules
    const packModule = require('./pack') as typeof import('./pack');
    this.pack = new packModule.Pack(props);
    this.name = this.pack.name;
    this.readPackName = this.pack.name;
    this.ruleIds = this.pack.ruleIds;
    if (scope && props.writeSuppressionsToCloudFormation) cdk.Aspects.of(scope).add({ visit: writeSuppressions });
  }

  /** Called by CDK once the templates are written. */
  public validate(context: cdk.IPolicyValidationContextBeta1): cdk.PolicyValidationPluginReportBeta1 {
    const report = this.pack.reportOnTemplates(context.templatePaths, this.scope?.node.root);
    // An older CDK prints only a report that fails, so nobody would see the warnings.
    if (report.success && cdkIsOlderThan(FIRST_CDK_TO_SHOW_PASSING_REPORTS)) this.pack.print(report);
    return report;
  }

  /** Synthesizes the app and reports on the constructs in this scope, for a test. */
  public validateScope(scope: IConstruct): QueueChecksReport {
    return this.pack.reportOnScope(scope);
  }
}

/**
 * A cloud assembly records nothing that is above its stacks. An aspect does not enter a stage, so the stacks of a stage
 * that is created later are not reached.
 */
function forEachStackIn(scope: IConstruct, act: (stack: IConstruct) => void): void {
  const visit = (construct: IConstruct): void => {
    if (cdk.Stack.isStack(construct)) act(construct);
  };
  const stages = scope.node.findAll().filter((construct) => cdk.Stage.isStage(construct));
  for (const each of new Set([scope, ...stages])) cdk.Aspects.of(each).add({ visit });
}

/** Of two acknowledgements of one rule, the nearer gives the reason. */
function writeSuppressions(construct: IConstruct): void {
  if (!cdk.CfnResource.isCfnResource(construct)) return;
  const nearestFirst = [...construct.node.scopes].reverse();
  addNagSuppressions(construct, nearestFirst.flatMap(acknowledgementsOn));
}
