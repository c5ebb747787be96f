import { withLostCharacters } from './lost-characters';
import { isKnown, Unknown } from '../../aws/unknown';
import { NestedInAccount } from '../../template/files/account-values';
import { Document } from '../../template/files/document';
import { DeployArgument } from '../../template/files/stack-input';
import { Unresolved } from '../../template/values';
import { DeployedStack } from '../stacks/deployed-stack';
import { noEchoParametersOf } from '../stacks/secrets';
import { ValueSources } from '../values/sources';
import { declarationOf, hasSsmType, isCertainText, labelled, StackValues } from '../values/stack-values';

export interface NextDeployment {
  readonly sources: ValueSources;
  readonly region: string;
  /** Whether the deployed template leaves the resource's name to CloudFormation. */
  readonly hasGeneratedName: (stack: DeployedStack, logicalId: string) => boolean;
}

/** The values that a local template will get when it is deployed over a stack, as `cdk deploy` does that. */
export class NextValues extends StackValues {
  /** Makes the deployed stack fit to be compared with the template, and gives the template's values. */
  public static over(
    deployed: DeployedStack | undefined,
    document: Document,
    deployment: NextDeployment,
    isNested = false,
  ): NextValues {
    if (deployed) {
      // What is secret on one side must not show on the other.
      for (const name of noEchoParametersOf(document)) if (deployed.parameter(name)) deployed.noEcho.add(name);
      deployed.document = { ...deployed.document, body: withLostCharacters(deployed.document.body, document.body) };
    }
    return new NextValues(deployed, document, deployment, isNested);
  }

  protected readonly resolvedAt = undefined;

  private constructor(
    deployed: DeployedStack | undefined,
    private readonly document: Document,
    private readonly deployment: NextDeployment,
    private readonly isNested: boolean,
  ) {
    super(deployment.sources, deployment.region, deployed);
  }

  /** What is given wins, then the deployed value, then the default. An SSM parameter is read anew. */
  public parameter(name: string, given: unknown): unknown {
    const argument = given instanceof DeployArgument ? given.text : given;
    const deployed = this.deployed?.parameter(name);
    if (deployed instanceof Unknown && (this.isNested || argument === undefined)) return labelled(deployed, name);
    const previous = this.isNested || deployed instanceof Unknown ? undefined : deployed?.value;
    if (!hasSsmType(this.document, name)) return argument ?? previous;
    // As for a template on its own, plain text from the user is the value itself.
    if (typeof given === 'string' && !this.isNested) return given;

    const ssmName = argument ?? previous ?? declarationOf(this.document.body, name).Default;
    if (ssmName !== undefined && !isCertainText(ssmName)) {
      return new Unresolved({ kind: 'may-be-secret', subject: `parameter ${name}` }, name);
    }
    const value = ssmName === undefined ? undefined : this.sources.ssmValue(String(ssmName), this.region);
    return labelled(value, name) ?? new Unresolved({ kind: 'ssm-parameter', name }, name);
  }

  public generatedName(logicalId: string, type: string): string | undefined {
    const keepsName = this.deployed && this.deployment.hasGeneratedName(this.deployed, logicalId);
    return keepsName ? super.generatedName(logicalId, type) : undefined;
  }

  /** A nested stack that one side cannot show is left out of both, or it would seem added or deleted. */
  public nestedStack(logicalId: string, onDisk: () => Document | undefined): NestedInAccount {
    const deployed = this.deployedNested(logicalId);
    if (deployed && !isKnown(deployed)) return {};
    const document = onDisk();
    if (!document) {
      if (deployed) this.deployed!.nested.set(logicalId, new Unknown({ kind: 'remote-nested-stack' }));
      return {};
    }
    const accountValues = NextValues.over(deployed, document, this.deployment, true);
    return { document, deployedAs: deployed?.name, accountValues };
  }
}
