import { ValueSources } from './sources';
import { Cause } from '../../aws/cause';
import { isKnown, Unknown, Value } from '../../aws/unknown';
import { SHARED_OPTIONS } from '../../common/option-rules';
import { AccountValues, NestedInAccount } from '../../template/files/account-values';
import { Document } from '../../template/files/document';
import { isCertain } from '../../template/resolve/stand-ins';
import { Fields, fieldsOf, isScalar, own, textOf, Unresolved } from '../../template/values';
import { DeployedStack } from '../stacks/deployed-stack';
import { physicalNameOf } from '../stacks/physical-names';

const PLAIN_SSM = 'ssm:';

/** What is the same for a stack as it is deployed and as it will be. */
export abstract class StackValues implements AccountValues {
  /** @param deployed Undefined for a stack that does not exist yet. */
  constructor(
    protected readonly sources: ValueSources,
    readonly region: string,
    readonly deployed: DeployedStack | undefined,
  ) {}

  public abstract parameter(name: string, given: unknown): unknown;
  public abstract nestedStack(logicalId: string, onDisk: () => Document | undefined): NestedInAccount;
  /** When its dynamic references were read. Undefined is now. */
  protected abstract get resolvedAt(): Date | undefined;

  public get pseudoParameters(): Fields {
    const { deployed } = this;
    return deployed ? { 'AWS::StackId': deployed.id, 'AWS::NotificationARNs': deployed.notificationTopics } : {};
  }

  public generatedName(logicalId: string, type: string): string | undefined {
    const resource = this.deployed?.resource(logicalId);
    return resource && isKnown(resource) && resource.type === type ? physicalNameOf(resource) : undefined;
  }

  /** `ssm-secure` and `secretsmanager` are never looked up. */
  public dynamicValue(reference: string): string | Unresolved | undefined {
    if (!reference.startsWith(PLAIN_SSM) || !isCertain(reference)) return undefined;
    return labelled(this.sources.ssmValue(reference.slice(PLAIN_SSM.length), this.region, this.resolvedAt), reference);
  }

  public importValue(name: string): string | Unresolved | undefined {
    return isCertain(name) ? labelled(this.sources.exported(name, this.region), name) : undefined;
  }

  /** A role leads to another account, and is not assumed. */
  public stackOutput({
    StackName,
    OutputName,
    Region = this.region,
    RoleArn,
  }: Fields): string | Unresolved | undefined {
    const [stack, output, region] = [StackName, OutputName, Region].map(textOf);
    if (RoleArn !== undefined || !isCertain(stack + output) || !SHARED_OPTIONS.region.accepts(region)) return undefined;
    return labelled(this.sources.stackOutput(stack, output, region), stack + output);
  }

  public whyNestedIsUnread(logicalId: string): Cause | undefined {
    const nested = this.deployedNested(logicalId);
    return nested instanceof Unknown ? nested.cause : undefined;
  }

  /** Undefined if no such stack is deployed. */
  protected deployedNested(logicalId: string): Value<DeployedStack> | undefined {
    const { resources, nested } = this.deployed ?? {};
    return resources instanceof Unknown ? resources : nested?.get(logicalId);
  }
}

export function hasSsmType({ body }: Document, parameter: string): boolean {
  return textOf(declarationOf(body, parameter).Type).startsWith('AWS::SSM::Parameter::Value');
}

export function declarationOf(template: unknown, parameter: string): Fields {
  return fieldsOf(own(fieldsOf(fieldsOf(template).Parameters), parameter));
}

export function isCertainText(value: unknown): value is string | number | boolean {
  return isScalar(value) && isCertain(String(value));
}

/** An unknown as the template reader takes it. */
export function labelled(value: Value<string> | undefined, label: string): string | Unresolved | undefined {
  return value instanceof Unknown ? new Unresolved(value.cause, label) : value;
}
