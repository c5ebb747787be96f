/** How rules and drills tell the reader that a result differs between the parameters' defaults and production. */
import { Part } from './part';
import { Production } from './topology';

type ValuesByStack = Production['valuesByStack'];

export function holdsInProduction(part: Part, valuesByStack: ValuesByStack): string {
  return `This holds with ${describeValues(part, valuesByStack)}.`;
}

export function notFoundInProduction(part: Part, valuesByStack: ValuesByStack): string {
  return `It is not found with ${describeValues(part, valuesByStack)}.`;
}

/** As flags would give them. A stack that has no such values differs because of those of another. */
function describeValues({ source }: Part, valuesByStack: ValuesByStack): string {
  const values = valuesByStack.get(source.stack) ?? [...valuesByStack.values()][0];
  return Object.entries(values)
    .map(([name, value]) => `${name}=${value}`)
    .join(' and ');
}
