/** Finds the parameter values with which a template would be deployed to production. */
import { Stack } from './stack';
import { choicesFor, isProductionValue } from './what-if';
import { Fields, fieldsOf, textOf } from '../values';

/** By a parameter's name, its value in production. */
export type ProductionValues = Readonly<Record<string, string>>;

const ENVIRONMENT_PARAMETER = /env|stage|tier|accounttype/i;
const PRODUCTION_FLAG = /^(is)?prod(uction)?$/i;

/** The stack as it is in production. Undefined unless a parameter that was not given chooses the environment. */
export function inProduction(stack: Stack): Stack | undefined {
  const values = new Map(shownValuesOf(stack));
  return values.size > 0 ? stack.withParameters((name) => values.get(name)) : undefined;
}

/**
 * The values for each top-level stack that has any. A stack that only builds names from its environment follows the
 * stacks that show a value, so that its exports and queues keep the names by which those know them.
 */
export function productionValuesOf(stacks: readonly Stack[]): Map<Stack, ProductionValues> {
  const roots = stacks.filter(({ parent }) => !parent);
  const shown = new Map(roots.map((stack) => [stack, new Map(shownValuesOf(stack))]));
  const examples = roots.flatMap((stack) =>
    [...shown.get(stack)!].map(([name, value]) => ({ name, value, byDefault: defaultOf(stack, name) })),
  );
  const valueToFollow = (stack: Stack, name: string): string | undefined => {
    if (declarationOf(stack, name).AllowedValues !== undefined) return undefined;
    const byDefault = defaultOf(stack, name);
    const example =
      examples.find((each) => each.name === name) ??
      examples.find((each) => byDefault !== '' && each.byDefault === byDefault);
    return example?.value;
  };

  const values = new Map<Stack, ProductionValues>();
  for (const stack of examples.length > 0 ? roots : []) {
    const entries = openEnvironmentParameters(stack).flatMap((name) => {
      const value = shown.get(stack)!.get(name) ?? valueToFollow(stack, name);
      return value === undefined ? [] : [[name, value]];
    });
    if (entries.length > 0) values.set(stack, Object.fromEntries(entries));
  }
  return values;
}

/**
 * Adds the values that another version of the stacks has in production, by stack name, so that the two versions build
 * the same names. Undefined if one of those parameters was given here, since that chooses the environment.
 */
export function withValuesLike(
  like: ReadonlyMap<string, ProductionValues>,
  own: ReadonlyMap<Stack, ProductionValues>,
  stacks: readonly Stack[],
): Map<Stack, ProductionValues> | undefined {
  const values = new Map(own);
  for (const stack of stacks.filter(({ parent }) => !parent)) {
    const theirs = Object.entries(like.get(stack.name) ?? {}).filter(([name]) => name in stack.section('Parameters'));
    if (theirs.some(([name]) => stack.isGiven(name))) return undefined;
    const open = theirs.filter(([name]) => openEnvironmentParameters(stack).includes(name));
    if (open.length > 0) values.set(stack, { ...Object.fromEntries(open), ...own.get(stack) });
  }
  return values;
}

function shownValuesOf(stack: Stack): [name: string, value: string][] {
  return openEnvironmentParameters(stack).flatMap((name): [string, string][] => {
    const value = PRODUCTION_FLAG.test(name) ? choiceForYes(stack, name) : shownValueOf(stack, name);
    return value === undefined || value === defaultOf(stack, name) ? [] : [[name, value]];
  });
}

/** The parameters that may choose the environment, and that are neither given nor production by default. */
function openEnvironmentParameters(stack: Stack): string[] {
  return Object.keys(stack.section('Parameters'))
    .filter((name) => ENVIRONMENT_PARAMETER.test(name) || PRODUCTION_FLAG.test(name))
    .filter((name) => !stack.isGiven(name) && !isProductionValue(defaultOf(stack, name)));
}

function choiceForYes(stack: Stack, parameter: string): string | undefined {
  return choicesFor(stack, parameter).find((choice) => /^(true|yes)$/i.test(choice));
}

/** A parent often only passes the parameter on, and leaves it to its nested stacks to tell the values apart. */
function shownValueOf(stack: Stack, parameter: string): string | undefined {
  const own = choicesFor(stack, parameter).find(isProductionValue);
  if (own !== undefined || declarationOf(stack, parameter).AllowedValues !== undefined) return own;
  const ofNested = [...stack.children].flatMap(([logicalId, child]) => {
    const passed = fieldsOf(fieldsOf(stack.declarations.get(logicalId)!.body.Properties).Parameters);
    const receivers = Object.keys(passed).filter((name) => fieldsOf(passed[name]).Ref === parameter);
    return receivers.flatMap((name) => shownValueOf(child, name) ?? []);
  });
  return ofNested[0];
}

function defaultOf(stack: Stack, parameter: string): string {
  return textOf(declarationOf(stack, parameter).Default);
}

function declarationOf(stack: Stack, parameter: string): Fields {
  return fieldsOf(stack.section('Parameters')[parameter]);
}
