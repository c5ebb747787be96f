import { IConstruct } from 'constructs';
import { pastAppWideFilter } from './app-wide';
import { CheckInputs, checkScope, checkTemplates, readCheckInputs } from './check-scope';
import { SafeQueueChecksProps } from './props';
import { QueueChecksReport } from './report';
import { findingsAsViolations, notCheckedAsViolation, violationText } from './violations';
import { printable } from '../common/text';
import { atLeast, CheckResult, PACK_NAME, RULES, Severity } from '../rules';
import { describeFact, FACTS_TITLE } from '../topology/facts';

/** Runs the rules for `SafeQueueChecks`, and reports in the form of a CDK validation plugin. */
export class Pack {
  public readonly name: string = PACK_NAME;
  public readonly ruleIds: string[] = RULES.map(({ id }) => `${PACK_NAME}-${id}`);
  private readonly inputs: CheckInputs;

  constructor(private readonly props: SafeQueueChecksProps) {
    this.inputs = readCheckInputs(props.ignoreConfigFile ? false : props.configFile, props.baselineFile);
  }

  public reportOnTemplates(templatePaths: readonly string[], root: IConstruct | undefined): QueueChecksReport {
    return pastAppWideFilter(this.reportOf(checkTemplates(templatePaths, root, this.inputs)), root);
  }

  public reportOnScope(scope: IConstruct): QueueChecksReport {
    return this.reportOf(checkScope(scope, this.inputs));
  }

  public print({ violations }: QueueChecksReport): void {
    for (const violation of violations) console.error(`${violationText(violation)}\n`);
  }

  private reportOf({ findings, notChecked, facts }: CheckResult): QueueChecksReport {
    const { verbose, failOnNotChecked = this.inputs.settings?.failOnNotChecked } = this.props;
    const failOn = this.failingSeverity();
    const failing = [...(failOn === 'never' ? [] : atLeast(failOn, findings)), ...(failOnNotChecked ? notChecked : [])];
    const shownFindings = verbose || failOn === 'info' ? findings : atLeast('warning', findings);
    const shownNotChecked = verbose || failOnNotChecked ? notChecked : [];
    const metadata = {
      ...(notChecked.length > 0 && { 'Not checked': `${notChecked.length}; set verbose to list them` }),
      ...(facts.length > 0 && { [FACTS_TITLE]: facts.map(describeFact).map(printable).join(' ') }),
    };
    return {
      success: failing.length === 0,
      violations: [...findingsAsViolations(shownFindings, findings), ...shownNotChecked.map(notCheckedAsViolation)],
      metadata: Object.keys(metadata).length > 0 ? metadata : undefined,
    };
  }

  private failingSeverity(): Severity | 'never' {
    const { failOnWarnings } = this.props;
    if (failOnWarnings !== undefined) return failOnWarnings ? 'warning' : 'error';
    return this.inputs.settings?.failOn ?? 'error';
  }
}
