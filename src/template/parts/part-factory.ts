import { cdkAuthorshipOf } from './authorship/cdk';
import { generatedLabelOf, samAuthorshipOf } from './authorship/sam';
import { SafeQueueMetadata } from './metadata';
import { nagSuppressionsIn } from './nag-suppressions';
import { Unknown } from '../../aws/unknown';
import { once } from '../../common/once';
import { Secret } from '../../common/secret';
import { Part, pathInApp, Waiver } from '../../topology';
import { Declaration } from '../resolve/declaration';
import { inProduction } from '../resolve/production';
import { Stack } from '../resolve/stack';
import { Fields, fieldsOf, Unresolved } from '../values';

type Existence = Pick<Part, 'conditional' | 'condition'>;

/** What a stack hands down to its resources. */
interface Inheritance extends Existence {
  readonly constructPath?: string;
  readonly waivers: readonly Waiver[];
}

/** Makes the fields that every part has: where its resource is written, what people call it, and what is waived. */
export class PartFactory {
  private readonly inheritances = new Map<Stack, Inheritance>();
  private readonly productions = new Map<Stack, Stack | undefined>();

  public partOf(stack: Stack, declaration: Declaration): Part {
    let part = this.heritablePartOf(stack, declaration);
    if (this.isAbsentFromProduction(stack, declaration)) part = { ...part, absentFromProduction: true };
    const suppressions = [declaration.body.Metadata, stack.template.Metadata].flatMap(nagSuppressionsIn);
    return suppressions.length > 0 ? { ...part, waivers: [...part.waivers, ...suppressions] } : part;
  }

  /** Leaves out cdk-nag's suppressions, which do not pass from a stack to its nested stacks. */
  private heritablePartOf(stack: Stack, declaration: Declaration): Part {
    const { body, origin } = declaration;
    const inherited = this.inheritanceOf(stack);
    const writtenPath = constructPathOf(stack, declaration, inherited.constructPath);
    const shown = stack.shownNames;
    const logicalId = shown.logicalId(declaration.logicalId);
    const constructPath = writtenPath && shown.path(writtenPath);
    const existence = ownCondition(stack, body) ?? inherited;
    const paths = writtenPath === undefined ? undefined : { written: writtenPath, shown: constructPath! };

    let source: Part['source'] = {
      file: stack.shownFile,
      stack: stack.name,
      standalone: stack.input.stage === undefined,
      logicalId: shown.logicalId(origin.logicalId),
      constructPath,
      line: (property) => lineOf(stack, declaration, property),
      authorship: once(() => samAuthorshipOf(stack, declaration) ?? cdkAuthorshipOf(stack, declaration, paths)),
      code: once(() => paths && stack.input.constructs?.codeOf(paths.written)),
    };
    if (logicalId !== declaration.logicalId) source = { ...source, secretLogicalId: new Secret(declaration.logicalId) };
    if (constructPath !== writtenPath) source = { ...source, secretConstructPath: new Secret(writtenPath!) };

    const ownWaivers = new SafeQueueMetadata(stack, body.Metadata, origin.path).waivers();
    const part: Part = {
      id: `${stack.name}/${logicalId}`,
      logicalId,
      label:
        constructPath === undefined
          ? (generatedLabelOf(stack, declaration) ?? logicalId)
          : labelOf(constructPath, stack),
      source,
      waivers: [...ownWaivers, ...acknowledgedOn(stack, writtenPath), ...inherited.waivers],
    };
    const { conditional, condition } = existence;
    return conditional ? { ...part, conditional, condition } : part;
  }

  private isAbsentFromProduction(stack: Stack, { body }: Declaration): boolean {
    if (body.Condition === undefined) return false;
    if (!this.productions.has(stack)) this.productions.set(stack, inProduction(stack));
    return this.productions.get(stack)?.creates(body) === false;
  }

  private inheritanceOf(stack: Stack): Inheritance {
    if (!this.inheritances.has(stack)) this.inheritances.set(stack, this.readInheritance(stack));
    return this.inheritances.get(stack)!;
  }

  private readInheritance(stack: Stack): Inheritance {
    const parent = stack.parent && this.heritablePartOf(stack.parent.stack, stack.parent.declaration);
    const waivers = new SafeQueueMetadata(stack, stack.template.Metadata, []).waivers();
    if (!parent) return { constructPath: stack.input.constructs?.root, waivers };
    return {
      // CDK puts the resource of the nested stack `App/Inner` at `App/Inner.NestedStack/…`.
      constructPath: pathInApp(parent)?.replace(/\.NestedStack\/[^/]*$/, ''),
      waivers: [...waivers, ...parent.waivers],
      conditional: parent.conditional,
      condition: parent.condition,
    };
  }
}

/** Undefined unless the resource has a `Condition` that is not known before deployment. */
function ownCondition(stack: Stack, body: Fields): Existence | undefined {
  const created = stack.creates(body);
  if (!(created instanceof Unresolved)) return undefined;
  return { conditional: new Unknown(created.cause), condition: `${stack.name}/${created.label}` };
}

/** The line of a property such as `A.B`. If that is not written, the line of `A`, or else of the resource. */
function lineOf({ document }: Stack, { origin: { path } }: Declaration, property?: string): number | undefined {
  const keys = property?.split('.') ?? [];
  for (; keys.length > 0; keys.pop()) {
    const line = document.line([...path, 'Properties', ...keys]) ?? document.line([...path, ...keys]);
    if (line !== undefined) return line;
  }
  return document.line(path) ?? document.line(path.slice(0, 2));
}

/**
 * From the resource's metadata, or else from the assembly. An assembly lists a stack's logical IDs together with those
 * of its nested stacks, so of several paths the shortest is the stack's own.
 */
function constructPathOf(
  stack: Stack,
  { logicalId, body, origin }: Declaration,
  stackPath: string | undefined,
): string | undefined {
  if (origin.path[0] === 'Transform') return stackPath && `${stackPath}/${logicalId}`;
  const written = fieldsOf(body.Metadata)['aws:cdk:path'];
  if (typeof written === 'string') return written;
  const listed = stack.input.constructs?.paths.get(logicalId) ?? [];
  return listed.filter((path) => path.startsWith(`${stackPath}/`)).sort((a, b) => a.length - b.length)[0];
}

/** The construct's path within its stack, without the last step that CDK adds for the CloudFormation resource. */
function labelOf(constructPath: string, { input }: Stack): string {
  const root = input.constructs?.root;
  const start = root !== undefined && constructPath.startsWith(`${root}/`) ? root.length : constructPath.indexOf('/');
  return constructPath.slice(start + 1).replace(/\/(Resource|Default)$/, '');
}

/** An acknowledgement covers the construct and everything in it. */
function acknowledgedOn({ input }: Stack, constructPath: string | undefined): Waiver[] {
  const acknowledged = input.constructs?.acknowledged;
  if (!acknowledged?.size || constructPath === undefined) return [];
  const steps = constructPath.split('/');
  return steps.flatMap((_, index) => acknowledged.get(steps.slice(0, steps.length - index).join('/')) ?? []);
}
