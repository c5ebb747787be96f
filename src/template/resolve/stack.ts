import { Declaration } from './declaration';
import { StackEnvironment, stackEnvironment } from './environment';
import { identify, ResourceIdentity, shorten } from './identity';
import { evaluateCondition } from './intrinsics/conditions';
import { evaluate } from './intrinsics/evaluate';
import { FetchedValue, IntrinsicScope } from './intrinsics/scope';
import { Memo, ReferenceChain } from './memo';
import { correctedType, hasSampleDefault, parameterValue, pseudoParameters } from './parameters';
import { ShownNames } from './shown-names';
import { standIn, withoutMarks } from './stand-ins';
import { withoutUrlSecrets } from '../../aws/sns/endpoint-url';
import { isKnown, Value } from '../../aws/unknown';
import { Document, errorAt } from '../files/document';
import { StackInput } from '../files/stack-input';
import { Budget, LIMITS } from '../limits';
import { digest, Fields, fieldsOf, functionName, isFields, own, textOf, Unresolved } from '../values';

/** What a stack needs from the other stacks that are read with it. */
export interface OtherStacks {
  readonly chain: ReferenceChain;
  importValue(importer: Stack, name: string): unknown;
  stackOutput(importer: Stack, request: Fields): unknown;
}

/** The resource that a stack is nested in. */
export interface Parent {
  readonly stack: Stack;
  readonly declaration: Declaration;
}

/** A stand-in for a stack's name is kept short, so that it never makes a resource's name too long. */
const STAND_IN_NAME_LENGTH = 24;
/** How `Fn::GetAtt` names an output of a nested stack. */
const OUTPUT_PREFIX = 'Outputs.';

/** One template, with its references resolved on demand. */
export class Stack implements IntrinsicScope {
  public readonly document: Document;
  public readonly name: string;
  public readonly environment: StackEnvironment;
  public readonly budget: Budget;
  /** The template's sections; transforms replace them. */
  public readonly template: Record<string, unknown>;
  public declarations = new Map<string, Declaration>();
  public readonly fetchedValues = new Map<string, FetchedValue>();
  /** For each text that was read from outside the template, the exports, outputs or SSM paths that gave it. */
  public readonly sourcesOfValues = new Map<string, Set<string>>();
  /** One of the variables that a build step has yet to fill in, if the template has any. */
  public buildVariable?: string;
  public readonly shownNames: ShownNames;
  /** The path of the template, without any secret that CDK put into a nested stack's file name. */
  public readonly shownFile: string;
  /** The nested stacks, by the logical ID of their `AWS::CloudFormation::Stack`. */
  public children = new Map<string, Stack>();

  private readonly pseudoParameters: Fields;
  private readonly parameters: Memo<unknown>;
  private readonly conditions: Memo<Value<boolean>>;
  private readonly identities: Memo<ResourceIdentity | Unresolved>;
  private readonly outputs: Memo<unknown>;

  /** @param givenParameter The value of a parameter, if the deployment sets one. */
  constructor(
    readonly input: StackInput,
    private readonly otherStacks: OtherStacks,
    private readonly givenParameter: (name: string) => unknown,
    readonly parent?: Parent,
  ) {
    const { file, body } = input.document;
    this.document = input.document;
    this.shownNames = new ShownNames(this.declarations, parent?.stack.shownNames);
    this.name = this.shownNames.path(input.name);
    this.shownFile = parent?.stack.shownNames.file(input.document.file) ?? input.document.file;
    this.template = { ...fieldsOf(body) };
    this.environment = stackEnvironment(input.account, input.region);
    this.pseudoParameters = {
      ...pseudoParameters(this.environment, input.deployedAs ?? standInStackName(this.name)),
      ...input.accountValues?.pseudoParameters,
    };
    this.budget = new Budget(
      LIMITS.resolvedSize,
      (limit) => `${file}: its functions expand to more than ${limit} characters, which is the limit.`,
    );

    const { chain } = otherStacks;
    this.parameters = new Memo(file, chain, (name) => this.evaluateParameter(name), circularReference);
    this.identities = new Memo<ResourceIdentity | Unresolved>(
      file,
      chain,
      (id) => this.identify(id),
      circularReference,
    );
    this.outputs = new Memo(file, chain, (name) => this.evaluateOutput(name), circularReference);
    this.conditions = new Memo(
      file,
      chain,
      (name) => evaluateCondition(this.section('Conditions')[name], this),
      (name, cycle) => this.rejectCircularCondition(name, cycle),
    );
  }

  /** The top-level stack that this one is, or is nested in. */
  public get root(): Stack {
    return this.parent?.stack.root ?? this;
  }

  public get mappings(): Fields {
    return this.section('Mappings');
  }

  /** This stack as it would be with other values for some parameters. Where `valueOf` gives none, the value stays. */
  public withParameters(valueOf: (name: string) => unknown): Stack {
    const given = (name: string): unknown => valueOf(name) ?? this.givenParameter(name);
    const other = new Stack(this.input, this.otherStacks, given, this.parent);
    Object.assign(other.template, this.template);
    other.declarations = this.declarations;
    other.children = this.children;
    return other;
  }

  /** Whether the deployment sets this parameter. */
  public isGiven(parameter: string): boolean {
    return this.givenParameter(parameter) !== undefined;
  }

  public section(name: string): Fields {
    return fieldsOf(this.template[name]);
  }

  public ref(name: string): unknown {
    if (Object.hasOwn(this.pseudoParameters, name)) return this.pseudoParameters[name];
    if (Object.hasOwn(this.section('Parameters'), name)) return this.parameters.get(name);
    // Under SAM, `Ref` also takes `Function.Alias` and `Function.Version`.
    const dot = name.indexOf('.');
    if (dot >= 0) return this.attribute(name.slice(0, dot), name.slice(dot + 1));
    const identity = this.identity(name);
    return identity instanceof Unresolved ? identity : identity.ref;
  }

  public attribute(logicalId: string, attribute: string): unknown {
    if (logicalId.includes('://')) return referenceToUrl(`${logicalId}.${attribute}`);
    const declaration = this.declarations.get(logicalId);
    const generatedBySam = declaration?.aliases?.get(attribute);
    if (generatedBySam !== undefined) return this.ref(generatedBySam);

    const outputName = attribute.startsWith(OUTPUT_PREFIX) ? attribute.slice(OUTPUT_PREFIX.length) : undefined;
    const shownId = this.shownNames.logicalId(logicalId);
    const label = shownId + (outputName ?? attribute);
    const identity = this.identity(logicalId);
    if (identity instanceof Unresolved) return new Unresolved(identity.cause, label);

    const nestedStack = this.children.get(logicalId);
    const value = outputName === undefined ? own(identity.attributes, attribute) : nestedStack?.output(outputName);
    if (value !== undefined) return value;
    if (typeof identity.ref === 'string' && isOwnArn(attribute, declaration!.type)) return identity.arn;
    return new Unresolved({ kind: 'deploy-time-value', expression: `${shownId}.${attribute}` }, label);
  }

  public condition(name: string): boolean | Unresolved {
    if (!Object.hasOwn(this.section('Conditions'), name)) {
      return new Unresolved({ kind: 'undeclared-condition', name }, name);
    }
    const holds = this.conditions.get(name);
    return isKnown(holds) ? holds : new Unresolved(holds.cause, name);
  }

  public importValue(name: string): unknown {
    const value = this.otherStacks.importValue(this, name);
    const found = value instanceof Unresolved ? (this.input.accountValues?.importValue(name) ?? value) : value;
    return this.noteSource(found, name);
  }

  public stackOutput(request: Fields): unknown {
    const value = this.otherStacks.stackOutput(this, request);
    const found = value instanceof Unresolved ? (this.input.accountValues?.stackOutput(request) ?? value) : value;
    return this.noteSource(found, textOf(request.OutputName));
  }

  public dynamicValue(reference: string): string | Unresolved | undefined {
    const [, path] = reference.split(':');
    return this.noteSource(this.input.accountValues?.dynamicValue(reference), path);
  }

  /** Whether a resource or an output is created, going by its `Condition`. */
  public creates({ Condition }: Fields): boolean | Unresolved {
    if (Condition === undefined || Condition === null) return true;
    return this.condition(textOf(evaluate(Condition, this)));
  }

  /** Unresolved for a resource that is not declared or not created, or whose name depends on itself. */
  public identity(logicalId: string): ResourceIdentity | Unresolved {
    return this.identities.get(logicalId);
  }

  /** Undefined when the stack has no such output. */
  public output(name: string): unknown {
    return this.outputs.get(name);
  }

  /** Resolves only one property of a resource, because its others may refer back to the resource that is asking. */
  public property({ body }: Declaration, name: string): unknown {
    const properties = body.Properties;
    const isPlainMap = isFields(properties) && functionName(properties) === undefined;
    if (isPlainMap) return evaluate(own(properties, name), this);
    const resolved = evaluate(properties, this);
    return resolved instanceof Unresolved ? resolved : own(fieldsOf(resolved), name);
  }

  private noteSource<T>(value: T, source: string): T {
    if (typeof value !== 'string') return value;
    const text = withoutMarks(value);
    this.sourcesOfValues.set(text, (this.sourcesOfValues.get(text) ?? new Set<string>()).add(withoutMarks(source)));
    return value;
  }

  private identify(logicalId: string): ResourceIdentity | Unresolved {
    if (logicalId.includes('://')) return referenceToUrl(logicalId);
    const declaration = this.declarations.get(logicalId);
    if (!declaration) return new Unresolved({ kind: 'undeclared-name', name: logicalId }, logicalId);
    const shownId = this.shownNames.logicalId(logicalId);
    if (this.creates(declaration.body) === false) {
      return new Unresolved({ kind: 'not-created', logicalId: shownId }, shownId);
    }
    const property = (name: string): unknown => this.property(declaration, name);
    return identify({
      type: declaration.type,
      logicalId: shownId,
      stackName: this.name,
      environment: this.environment,
      physicalName: this.input.accountValues?.generatedName(logicalId, declaration.type),
      property,
    });
  }

  private evaluateOutput(name: string): unknown {
    const output = fieldsOf(own(this.section('Outputs'), name));
    return this.creates(output) === false ? undefined : evaluate(output.Value, this);
  }

  private evaluateParameter(name: string): unknown {
    const declaration = fieldsOf(this.section('Parameters')[name]);
    const type = correctedType(declaration);
    if (type) {
      const problem = `the parameter ${name} has its Type in the wrong case, so the deploy fails. Write ${type}.`;
      throw errorAt(this.document, ['Parameters', name], problem);
    }
    const isSample = hasSampleDefault(name, declaration, this.section('Conditions'));
    const meant = isSample ? { ...declaration, Default: undefined } : declaration;
    return parameterValue(name, meant, this.givenParameter(name), this);
  }

  private rejectCircularCondition(name: string, cycle: readonly string[]): never {
    const problem = `the condition ${name} depends on itself: ${cycle.join(' → ')}. Break the cycle.`;
    throw errorAt(this.document, ['Conditions', name], problem);
  }
}

function standInStackName(name: string): string {
  return standIn(shorten(name.replace(/[^A-Za-z0-9-]/g, '-'), STAND_IN_NAME_LENGTH));
}

/** The result of `!Ref https://…`, a slip for the URL alone. It names nothing, and its secret must not be shown. */
function referenceToUrl(url: string): Unresolved {
  return new Unresolved({ kind: 'undeclared-name', name: withoutUrlSecrets(url) }, `Url${digest(url)}`);
}

function circularReference(name: string, cycle: readonly string[]): Unresolved {
  return new Unresolved({ kind: 'circular-reference', cycle }, name);
}

/** Whether an attribute is the resource's own ARN. `TopicArn` is that on a topic, but not on a subscription. */
function isOwnArn(attribute: string, type: string): boolean {
  const ownKind = type.slice(type.lastIndexOf(':') + 1);
  const namesAnotherKind = /(Role|Key|Queue|Topic)Arn$/.test(attribute.replace(ownKind, ''));
  return /arn$/i.test(attribute) && !namesAnotherKind;
}
