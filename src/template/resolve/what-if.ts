/** Finds out what a template would do with another value for one of its parameters. */
import { Stack } from './stack';
import { ParameterSwitch } from '../../topology';
import { Fields, fieldsOf, isFields, isScalar, listOf, own, Unresolved } from '../values';

const PRODUCTION = /^(prod|prd|production|live)([-_]?(\d+|(us|eu|ap|ca|uk|au)([-_]\w+)*))?$/i;
/** Templates compare a parameter with a handful of values. The limit keeps a hostile one cheap. */
const MOST_VALUES = 20;

/**
 * The parameter whose value keeps `isOn` from holding in this stack. Undefined when no single parameter does.
 *
 * @param isOn Unresolved counts as "may be on".
 */
export function findSwitch(stack: Stack, isOn: (stack: Stack) => boolean | Unresolved): ParameterSwitch | undefined {
  const consulted = new Set<string>();
  isOn(stack.withParameters((name) => void consulted.add(name)));
  for (const parameter of consulted) {
    if (stack.ref(parameter) instanceof Unresolved) continue;
    const isOnWith = (value: unknown): boolean | Unresolved =>
      isOn(stack.withParameters((name) => (name === parameter ? value : undefined)));
    if (isOnWith(new Unresolved({ kind: 'parameter', name: parameter }, parameter)) === false) continue;
    const value = choicesFor(stack, parameter).find((choice) => isOnWith(choice) === true);
    return { parameter, value, byDefault: !stack.isGiven(parameter) };
  }
  return undefined;
}

/** Such as `prod` or `production-eu`, but not `prod-test`. */
export function isProductionValue(value: string): boolean {
  return PRODUCTION.test(value);
}

/**
 * The values that the parameter allows, or else those that conditions compare it with and that it selects in mappings.
 * Production comes first.
 */
export function choicesFor(stack: Stack, parameter: string): string[] {
  const { AllowedValues } = fieldsOf(stack.section('Parameters')[parameter]);
  const written = AllowedValues ?? [
    ...valuesComparedWith(parameter, stack.section('Conditions')),
    ...(Object.keys(stack.mappings).length > 0 ? keysSelectedBy(parameter, stack.template, stack.mappings) : []),
  ];
  const choices = listOf(written).filter(isScalar).map(String);
  return [...new Set([...choices.filter(isProductionValue), ...choices])].slice(0, MOST_VALUES);
}

function keysSelectedBy(parameter: string, expression: unknown, mappings: Fields): string[] {
  const [name, topKey, secondKey] = listOf(fieldsOf(expression)['Fn::FindInMap']);
  const mapping = typeof name === 'string' ? fieldsOf(own(mappings, name)) : {};
  if (fieldsOf(topKey).Ref === parameter) return Object.keys(mapping);
  if (fieldsOf(secondKey).Ref === parameter) return Object.values(mapping).flatMap((row) => Object.keys(fieldsOf(row)));
  return operandsOf(expression).flatMap((operand) => keysSelectedBy(parameter, operand, mappings));
}

function valuesComparedWith(parameter: string, expression: unknown): readonly unknown[] {
  const sides = listOf(fieldsOf(expression)['Fn::Equals']);
  if (sides.some((side) => fieldsOf(side).Ref === parameter)) return sides;
  return operandsOf(expression).flatMap((operand) => valuesComparedWith(parameter, operand));
}

function operandsOf(expression: unknown): unknown[] {
  return Array.isArray(expression) || isFields(expression) ? Object.values(expression) : [];
}
