import { watchedType } from './types';
import { parseArn } from '../../../aws/arn';
import { once } from '../../../common/once';
import { Secret, SHORTEST_DISTINCT } from '../../../common/secret';
import { Declaration } from '../../resolve/declaration';
import { Stack } from '../../resolve/stack';
import { fieldsOf, isFields, isScalar, jsonOf, listOf, parseYamlBoolean, textOf, Unresolved } from '../../values';
import { Entry } from '../catalog';

/** A shorter secret would be found in other texts by chance, so it counts only where it is the whole value. */
const SHORTEST_SOUGHT = 4;
/** No finding or drill quotes these properties of a function or a task. */
const NEVER_QUOTED = ['Environment', 'Code', 'ContainerDefinitions'];

/** Tells which properties owe something to the value of a `NoEcho` parameter. */
export class NoEchoValues {
  /** Those that are long enough to be sought in a text. */
  public readonly sought: readonly Secret[];
  private readonly secrets: readonly string[];
  private readonly withoutSecrets = new Map<Stack, Stack | undefined>();

  constructor(stacks: readonly Stack[]) {
    const values = stacks.flatMap((stack) => noEchoNamesOf(stack).flatMap((name) => listOf(stack.ref(name))));
    this.secrets = [...new Set(values.filter(isScalar).map(String))].filter(Boolean);
    this.sought = this.secrets
      .filter((text) => text.length >= SHORTEST_SOUGHT && !isEverydayValue(text))
      .map((text) => new Secret(text));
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

/**
 * The values of `NoEcho` parameters that no template shows as a default or a logical ID. A short one may well be a word
 * of our own sentences, which a mask would garble while giving it away. So it counts only if a report may quote it.
 */
export function givenSecretsIn(stacks: readonly Stack[], entries: readonly Entry[]): Secret[] {
  const quotable = once(() => quotableSecretProperties(stacks, entries));
  const needsMask = (value: string): boolean =>
    value.length >= SHORTEST_DISTINCT || (!isEverydayValue(value) && quotable().some((text) => text.includes(value)));
  return stacks
    .flatMap(givenValuesIn)
    .flatMap((value) => [value, ...lastPieceOfArn(value)])
    .filter(needsMask)
    .map((text) => new Secret(text));
}

function givenValuesIn(stack: Stack): string[] {
  return noEchoNamesOf(stack).flatMap((name) => {
    const byDefault = textOf(fieldsOf(stack.section('Parameters')[name]).Default).split(',');
    const values = listOf(stack.ref(name)).filter(isScalar).map(String);
    return values.filter((value) => !byDefault.includes(value) && !stack.declarations.has(value));
  });
}

/** Reports call what is outside the templates by the last piece of its ARN. */
function lastPieceOfArn(value: string): string[] {
  return parseArn(value)?.resource.split(/[:/]/).slice(-1) ?? [];
}

/** A switch, or a small number. */
function isEverydayValue(value: string): boolean {
  return /^(true|false)$/i.test(value) || (value.length < SHORTEST_SOUGHT && !/[a-z]/i.test(value));
}

/** As JSON, the properties that bear on messages and owe something to a secret. */
function quotableSecretProperties(stacks: readonly Stack[], entries: readonly Entry[]): string[] {
  const noEchoValues = new NoEchoValues(stacks);
  return entries
    .filter(({ type }) => watchedType(type))
    .flatMap(({ stack, declaration, body }) =>
      Object.entries(fieldsOf(body.Properties))
        .filter(([name]) => !NEVER_QUOTED.includes(name) && noEchoValues.areIn(stack, declaration, name))
        .map(([, value]) => jsonOf(value)),
    );
}

function noEchoNamesOf(stack: Stack): string[] {
  return Object.entries(stack.section('Parameters'))
    .filter(([, parameter]) => parseYamlBoolean(textOf(fieldsOf(parameter).NoEcho)))
    .map(([name]) => name);
}
