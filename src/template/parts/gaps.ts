import { Entry } from './catalog';
import { ReadContext } from './context';
import { strayProperty } from './mistakes';
import { monitorCauseOf } from './monitors';
import { PartFactory } from './part-factory';
import { Cause } from '../../aws/cause';
import { Gap } from '../../topology';
import { Declaration, UNEXPANDED } from '../resolve/declaration';
import { NESTED_STACK } from '../resolve/open-stacks';
import { Stack } from '../resolve/stack';
import { isFields, listOf, textOf } from '../values';

/** Transforms that we run, or that touch no queue. */
export const UNDERSTOOD_TRANSFORM =
  /^AWS::(Serverless-2016-10-31|LanguageExtensions|SecretsManager-|CodeDeployBlueGreen|CodeStar)/;

/** Everything in the templates that may hide or change parts. */
export function findGaps(
  stacks: readonly Stack[],
  partFactory: PartFactory,
  { catalog, mentions, names }: ReadContext,
): Gap[] {
  const unread = catalog.entries.flatMap((entry) => {
    const cause =
      whyUnread(entry) ?? mentions.unexpanded.get(entry) ?? entry.declaration.unread ?? monitorCauseOf(entry, names);
    return cause ? new Gap(entry.part, cause) : [];
  });
  return [...stacks.flatMap((stack) => [...macrosOf(stack, partFactory), ...doubtsOn(stack, partFactory)]), ...unread];
}

/** A gap for a deployed stack whose resources may not be as its template says. */
function doubtsOn(stack: Stack, partFactory: PartFactory): Gap[] {
  const cause = stack.input.accountValues?.doubt;
  return cause ? [new Gap(partFactory.partOf(stack, RESOURCES_SECTION), cause)] : [];
}

/** Whether the entry stands for resources that were not read. */
export function hidesResources(entry: Entry): boolean {
  return entry.type === UNEXPANDED || whyContentsUnread(entry) !== undefined;
}

function whyUnread(entry: Entry): Cause | undefined {
  const property = strayProperty(entry);
  return property === undefined ? whyContentsUnread(entry) : { kind: 'stray-property', property };
}

function whyContentsUnread({ type, stack, declaration }: Entry): Cause | undefined {
  if (type === NESTED_STACK && !stack.children.has(declaration.logicalId)) {
    return stack.input.accountValues?.whyNestedIsUnread(declaration.logicalId) ?? { kind: 'remote-nested-stack' };
  }
  if (type === 'AWS::CloudFormation::StackSet') return { kind: 'stack-set' };
  return type.endsWith('::MODULE') ? { kind: 'module', type } : undefined;
}

/** Sections, described as resources so that a gap can point at their lines. */
const [TRANSFORM_SECTION, RESOURCES_SECTION] = ['Transform', 'Resources'].map((name): Declaration => ({
  logicalId: name,
  type: '',
  body: {},
  origin: { logicalId: name, path: [name] },
}));

/** A gap for each macro or build step that runs on the whole template and that we do not understand. */
function macrosOf(stack: Stack, partFactory: PartFactory): Gap[] {
  const { Transform, 'Fn::Transform': inline } = stack.template;
  const macros = [...listOf(Transform), ...listOf(inline)];
  const names = macros.map((macro) => textOf(isFields(macro) ? macro.Name : macro));
  const part = partFactory.partOf(stack, TRANSFORM_SECTION);
  const unknown = names.filter((name) => !UNDERSTOOD_TRANSFORM.test(name));
  const gaps = unknown.map((name) => new Gap(part, { kind: 'macro', name }));
  const variable = stack.buildVariable;
  if (variable === undefined) return gaps;
  return [...gaps, new Gap(partFactory.partOf(stack, RESOURCES_SECTION), { kind: 'build-variable', variable })];
}
