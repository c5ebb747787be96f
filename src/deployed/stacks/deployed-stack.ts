import { noEchoParametersOf } from './secrets';
import { Cause } from '../../aws/cause';
import { isKnown, Unknown, Value } from '../../aws/unknown';
import type { SdkOutput } from '../../dlq/sdk';
import { Document } from '../../template/files/document';

export type StackDescription = NonNullable<SdkOutput<'DescribeStacks'>['Stacks']>[number];

export interface DeployedResource {
  readonly type: string;
  readonly physicalId: string;
}

export interface DeployedParameter {
  /** For a parameter of an SSM type, this is the name of the SSM parameter. */
  readonly value?: string;
  /** What SSM held at the last deployment. */
  readonly resolved?: string;
}

/** What CloudFormation returns in place of a `NoEcho` value. */
const MASK = /^\*{4,}$/;
/** In any other state, a deployment is under way or has stopped half-way. */
const SETTLED = /^(CREATE|UPDATE|UPDATE_ROLLBACK|IMPORT|IMPORT_ROLLBACK)_COMPLETE$/;

/** A stack as CloudFormation has it. It gives out no value of a `NoEcho` parameter, whatever was returned. */
export class DeployedStack {
  public readonly id: string;
  public readonly name: string;
  /** By the logical ID of each `AWS::CloudFormation::Stack`. */
  public readonly nested = new Map<string, Value<DeployedStack>>();
  /** The names of the parameters whose values are secret. */
  public readonly noEcho: Set<string>;
  readonly #description: StackDescription;

  constructor(
    description: StackDescription,
    readonly region: string,
    public document: Document,
    readonly resources: Value<ReadonlyMap<string, DeployedResource>>,
    readonly parent?: DeployedStack,
  ) {
    this.#description = description;
    this.id = description.StackId!;
    this.name = description.StackName!;
    const masked = (description.Parameters ?? []).filter(({ ParameterValue = '' }) => MASK.test(ParameterValue));
    this.noEcho = new Set([...noEchoParametersOf(document), ...masked.map(({ ParameterKey }) => ParameterKey!)]);
  }

  public get root(): DeployedStack {
    return this.parent?.root ?? this;
  }

  /** This stack and those that are nested in it, at any depth. */
  public get family(): DeployedStack[] {
    return [this, ...[...this.nested.values()].filter(isKnown).flatMap((child) => child.family)];
  }

  public get deployedAt(): Date | undefined {
    return this.#description.LastUpdatedTime ?? this.#description.CreationTime;
  }

  public get notificationTopics(): readonly string[] {
    return this.#description.NotificationARNs ?? [];
  }

  public get doubt(): Cause | undefined {
    const status = this.#description.StackStatus ?? '';
    return SETTLED.test(status) ? undefined : { kind: 'stack-unsettled', stack: this.name, status };
  }

  /** Undefined if the stack was deployed without such a parameter. */
  public parameter(name: string): Value<DeployedParameter> | undefined {
    const found = this.#description.Parameters?.find(({ ParameterKey }) => ParameterKey === name);
    if (this.noEcho.has(name)) return new Unknown({ kind: 'no-echo', name });
    return found && { value: found.ParameterValue, resolved: found.ResolvedValue };
  }

  /** The value may be made from a secret: CloudFormation does not mask outputs. */
  public output(name: string): string | undefined {
    return this.#description.Outputs?.find(({ OutputKey }) => OutputKey === name)?.OutputValue;
  }

  public outputExportedAs(exportName: string): string | undefined {
    return this.#description.Outputs?.find(({ ExportName }) => ExportName === exportName)?.OutputKey;
  }

  /** The ID may be made from a secret, so it is for calls and not for messages. */
  public resource(logicalId: string): Value<DeployedResource> {
    if (!isKnown(this.resources)) return this.resources;
    return this.resources.get(logicalId) ?? new Unknown({ kind: 'not-in-account', subject: logicalId });
  }
}
