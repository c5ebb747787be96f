import { ValueSources } from './sources';
import { hasSsmType, isCertainText, labelled, StackValues } from './stack-values';
import { Cause } from '../../aws/cause';
import { isKnown, Unknown } from '../../aws/unknown';
import { NestedInAccount } from '../../template/files/account-values';
import { DeployArgument } from '../../template/files/stack-input';
import { Unresolved } from '../../template/values';
import { DeployedStack } from '../stacks/deployed-stack';

/** The values that a stack was deployed with. */
export class DeployedValues extends StackValues {
  /** @param takesFlags The user's `--parameter` is meant for this stack, and wins. */
  constructor(
    sources: ValueSources,
    private readonly stack: DeployedStack,
    private readonly takesFlags = false,
  ) {
    super(sources, stack.region, stack);
  }

  public get doubt(): Cause | undefined {
    return this.stack.doubt;
  }

  protected get resolvedAt(): Date | undefined {
    return this.stack.deployedAt;
  }

  /**
   * A nested stack gets what its parent's template passes. The values that CloudFormation reports for it are not used,
   * since it shows a parent's secret there in the clear.
   */
  public parameter(name: string, given: unknown): unknown {
    const keepsValue = given === undefined || (given instanceof DeployArgument && given.text === undefined);
    if (this.takesFlags && !keepsValue) return given;
    const deployed = this.stack.parameter(name);
    if (deployed instanceof Unknown) return labelled(deployed, name);
    const passed = this.stack.parent ? given : undefined;
    if (!hasSsmType(this.stack.document, name)) return this.stack.parent ? passed : deployed?.value;

    const isNameOpen = passed !== undefined && !isCertainText(passed);
    if (isNameOpen || this.sources.mayHoldSecret(deployed?.value ?? '')) {
      return new Unresolved({ kind: 'may-be-secret', subject: `parameter ${name}` }, name);
    }
    return deployed?.resolved ?? new Unresolved({ kind: 'ssm-parameter', name }, name);
  }

  /** No file is looked at, whatever path the template names. */
  public nestedStack(logicalId: string): NestedInAccount {
    const nested = this.deployedNested(logicalId);
    if (!nested || !isKnown(nested)) return {};
    const accountValues = new DeployedValues(this.sources, nested);
    return { document: nested.document, deployedAs: nested.name, accountValues };
  }

  public whyNestedIsUnread(logicalId: string): Cause {
    return super.whyNestedIsUnread(logicalId) ?? { kind: 'not-in-account', subject: logicalId };
  }
}
