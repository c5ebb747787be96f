import { Secret } from '../../../common/secret';
import { Declaration } from '../../resolve/declaration';
import { Stack } from '../../resolve/stack';
import { fieldsOf, isFields, isScalar, jsonOf, listOf, parseYamlBoolean, textOf, Unresolved } from '../../values';

/** A shorter secret would be found in other texts by chance, so it counts only where it is the whole value. */
const SHORTEST_SOUGHT = 4;

/** Tells which properties owe something to the value of a `NoEcho` parameter. */
export class NoEchoValues {
  /** Those that are long enough to be sought in a text. */
  public readonly sought: readonly Secret[];
  private readonly secrets: readonly string[];
  private readonly withoutSecrets = new Map<Stack, Stack | undefined>();

  constructor(stacks: readonly Stack[]) {
    const values = stacks.flatMap((stack) => noEchoNamesOf(stack).flatMap((name) => listOf(stack.ref(name))));
    this.secrets = [...new Set(values.filter(isScalar).map(String))].filter(Boolean);
    this.sought = this.secrets.filter(({ length }) => length >= SHORTEST_SOUGHT).map((text) => new Secret(text));
  }

  /**
   * A function may have cut the secret up, so the property is resolved again without it, to see whether that matters.
   * A secret that came from another stack is known by its text.
   */
  public areIn(stack: Stack, declaration: Declaration, property: string): boolean {
    if (this.secrets.length === 0) return false;
    const value = stack.property(declaration, property);
    const blind = this.blindCopyOf(stack);
    return this.holdsSecret(value) || (!!blind && jsonOf(blind.property(declaration, property)) !== jsonOf(value));
  }

  private holdsSecret(value: unknown): boolean {
    if (value instanceof Unresolved) return this.holdsSecret(value.alternatives);
    if (Array.isArray(value) || isFields(value)) return Object.values(value).some((item) => this.holdsSecret(item));
    const text = textOf(value);
    return this.secrets.some((secret) => (secret.length < SHORTEST_SOUGHT ? text === secret : text.includes(secret)));
  }

  /** The stack with its secret parameters left open, also those that its parent passes. Undefined if it has none. */
  private blindCopyOf(stack: Stack): Stack | undefined {
    if (!this.withoutSecrets.has(stack)) {
      const passed = Object.keys(stack.section('Parameters')).filter((name) => this.holdsSecret(stack.ref(name)));
      const names = new Set([...noEchoNamesOf(stack), ...passed]);
      const open = (name: string): unknown =>
        names.has(name) ? new Unresolved({ kind: 'parameter', name }, name) : undefined;
      this.withoutSecrets.set(stack, names.size > 0 ? stack.withParameters(open) : undefined);
    }
    return this.withoutSecrets.get(stack);
  }
}

/** The values of `NoEcho` parameters that no template shows as a default. A small number is too common to be masked. */
export function givenSecretsIn(stacks: readonly Stack[]): Secret[] {
  const given = stacks.flatMap((stack) =>
    noEchoNamesOf(stack).flatMap((name) => {
      const byDefault = textOf(fieldsOf(stack.section('Parameters')[name]).Default).split(',');
      const values = listOf(stack.ref(name)).filter(isScalar).map(String);
      return values.filter(
        (value) => (value.length >= SHORTEST_SOUGHT || /[a-z]/i.test(value)) && !byDefault.includes(value),
      );
    }),
  );
  return given.map((text) => new Secret(text));
}

function noEchoNamesOf(stack: Stack): string[] {
  return Object.entries(stack.section('Parameters'))
    .filter(([, parameter]) => parseYamlBoolean(textOf(fieldsOf(parameter).NoEcho)))
    .map(([name]) => name);
}
