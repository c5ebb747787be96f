import { basename, dirname, resolve } from 'node:path';
import { Declaration } from './declaration';
import { evaluate } from './intrinsics/evaluate';
import { OtherStacks, Parent, Stack } from './stack';
import { declareResources } from './transforms';
import { InputError } from '../../aws/errors';
import { withoutUrlSecrets } from '../../aws/sns/endpoint-url';
import { groupBy } from '../../common/group-by';
import { Document, errorAt } from '../files/document';
import { NestedTemplates } from '../files/nested-templates';
import { ParameterValues, StackInput } from '../files/stack-input';
import { Budget, LIMITS } from '../limits';
import { fieldsOf, own, Unresolved } from '../values';

export const NESTED_STACK = 'AWS::CloudFormation::Stack';

/** What opening one top-level stack and those nested in it needs. */
interface TreeContext {
  readonly otherStacks: OtherStacks;
  readonly templates: NestedTemplates;
  /** Counts the resources of the whole tree. */
  readonly budget: Budget;
}

/** Opens the given stacks and those nested in them. A parent is listed before its nested stacks. */
export function openStacks(
  inputs: readonly StackInput[],
  otherStacks: OtherStacks,
  parameters: ParameterValues,
): Stack[] {
  const templates = new NestedTemplates();
  const trees = withUniqueNames(inputs).map((input) => {
    const given = (name: string): unknown => own(parameters, name) ?? own(input.parameters ?? {}, name);
    const root = new Stack(input, otherStacks, withAccountValues(input, given));
    return { root, nested: openTree(root, { otherStacks, templates, budget: resourceBudget(input) }) };
  });

  // A given template that another one nests is read only there, with the parameters that its parent passes.
  const nestedFiles = new Set(trees.flatMap(({ nested }) => nested.map(fileOf)));
  const topLevel = trees.filter(({ root }) => !nestedFiles.has(fileOf(root)));
  const roots = topLevel.map(({ root }) => root);
  checkParameterNames(roots, Object.keys(parameters));
  return topLevel.flatMap(({ root, nested }) => [root, ...nested]);
}

function resourceBudget({ document }: StackInput): Budget {
  return new Budget(
    LIMITS.nestedResources,
    (limit) => `${document.file}: with its nested stacks it has more than ${limit} resources, which is the limit.`,
  );
}

/** Declares the stack's resources, and returns the stacks that are nested in it at any depth. */
function openTree(stack: Stack, context: TreeContext): Stack[] {
  declareResources(stack);
  context.budget.spend(stack.declarations.size);
  return [...stack.declarations.values()].flatMap((declaration) => {
    if (declaration.type !== NESTED_STACK || stack.creates(declaration.body) === false) return [];
    const child = openNestedStack({ stack, declaration }, context);
    if (!child) return [];
    stack.children.set(declaration.logicalId, child);
    return [child, ...openTree(child, context)];
  });
}

/** Undefined when the nested stack's template is neither on disk nor read from the account. */
function openNestedStack(parent: Parent, { otherStacks, templates }: TreeContext): Stack | undefined {
  const { stack, declaration } = parent;
  const onDisk = (): Document | undefined => {
    const document = templates.find(stack.document, declaration.body);
    return document && (stack.input.revisions?.get(document.file) ?? document);
  };
  const { accountValues } = stack.input;
  const found = accountValues ? accountValues.nestedStack(declaration.logicalId, onDisk) : { document: onDisk() };
  const { document } = found;
  if (!document) return undefined;
  if (isWithin(stack, resolve(document.file))) {
    const problem = `${declaration.logicalId} nests ${document.file}, which it is itself part of. Break the cycle.`;
    throw errorAt(stack.document, declaration.origin.path, problem);
  }
  const input = {
    ...stack.input,
    name: `${stack.name}/${declaration.logicalId}`,
    deployedAs: undefined,
    ...found,
    document,
  };
  const passed = (name: string): unknown => passedParameter(stack, declaration, name);
  return new Stack(input, otherStacks, withAccountValues(input, passed), parent);
}

function withAccountValues({ accountValues }: StackInput, given: (name: string) => unknown): (name: string) => unknown {
  return accountValues ? (name) => accountValues.parameter(name, given(name)) : given;
}

/** Whether the file is the template of this stack, or of one that it is nested in. */
function isWithin(stack: Stack, file: string): boolean {
  return fileOf(stack) === file || (stack.parent !== undefined && isWithin(stack.parent.stack, file));
}

/** The value that a parent passes to its nested stack. The others stay unevaluated if they can, to avoid a cycle. */
function passedParameter(stack: Stack, declaration: Declaration, name: string): unknown {
  const written = own(fieldsOf(fieldsOf(declaration.body.Properties).Parameters), name);
  if (written !== undefined) return evaluate(written, stack);
  const passed = stack.property(declaration, 'Parameters');
  return passed instanceof Unresolved ? new Unresolved(passed.cause, name) : own(fieldsOf(passed), name);
}

function fileOf({ document }: Stack): string {
  return resolve(document.file);
}

/** Stacks that share a name get their location before it, and a number after it if that is not enough. */
function withUniqueNames(inputs: readonly StackInput[]): StackInput[] {
  const byName = groupBy(inputs, ({ name }) => name);
  const taken = new Set<string>();
  return inputs.map((input) => {
    const isShared = byName.get(input.name)!.length > 1;
    const preferred = isShared ? `${locationOf(input)}/${input.name}` : input.name;
    let name = preferred;
    for (let count = 2; taken.has(name); count++) name = `${preferred}-${count}`;
    taken.add(name);
    return { ...input, name };
  });
}

/** The stack's account and Region, or else the folder of its template. */
function locationOf({ deployedAs, account, region, document }: StackInput): string {
  if (deployedAs && (region ?? account)) return [account, region].filter(Boolean).join('-');
  return basename(dirname(resolve(document.file)));
}

function checkParameterNames(roots: readonly Stack[], given: readonly string[]): void {
  const declared = new Set(roots.flatMap((stack) => Object.keys(stack.section('Parameters'))));
  const undeclared = given.find((name) => !declared.has(name));
  if (undeclared === undefined) return;
  const choices = declared.size > 0 ? `They have: ${[...declared].join(', ')}.` : 'They have no parameters.';
  throw new InputError(`no template has a parameter ${withoutUrlSecrets(undeclared)}. ${choices}`);
}
