import { IntrinsicScope } from './scope';
import { Fields, textOf, Unresolved } from '../../values';

/** Splitting a text by this gives its literal pieces at even indexes, and the names of variables at odd ones. */
const VARIABLE = /\$\{([^${}]*)\}/;
const DYNAMIC_REFERENCE = /\{\{resolve:([^${}]*)\}\}/g;

/** What stands between `${` and `}` in the text of an `Fn::Sub`. */
export function variablesIn(text: string): string[] {
  return text.split(VARIABLE).filter((_, index) => index % 2 === 1);
}

/** `Fn::Sub`. */
export function substitute(text: string, variables: Fields, scope: IntrinsicScope): unknown {
  const pieces = text
    .split(VARIABLE)
    .map((piece, index) => (index % 2 === 0 ? piece : valueOfVariable(piece.trim(), variables, scope)))
    .filter((piece) => piece !== '');
  return concatenate(pieces, '', scope);
}

function valueOfVariable(name: string, variables: Fields, scope: IntrinsicScope): unknown {
  // `${!Name}` is how a template writes the literal text `${Name}`.
  if (name.startsWith('!')) return `\${${name.slice(1)}}`;
  if (Object.hasOwn(variables, name)) return variables[name];
  const dot = name.indexOf('.');
  return dot < 0 ? scope.ref(name) : scope.attribute(name.slice(0, dot), name.slice(dot + 1));
}

/** Joins pieces into one string. An unresolved piece becomes a placeholder, unless it is the only piece. */
export function concatenate(pieces: readonly unknown[], delimiter: string, scope: IntrinsicScope): unknown {
  if (pieces.length === 1 && pieces[0] instanceof Unresolved) return pieces[0];
  const texts = pieces.map(textOf);
  scope.budget.spend(texts.reduce((size, text) => size + text.length + delimiter.length, 0));
  return withDynamicReferences(texts.join(delimiter), scope);
}

/**
 * CloudFormation reads a dynamic reference, such as `{{resolve:ssm:…}}`, from AWS at deployment.
 * Unless the account tells its value, a text that is nothing else is unresolved.
 * Within a longer text, each becomes a placeholder.
 */
export function withDynamicReferences(text: string, scope: IntrinsicScope): string | Unresolved {
  if (!text.includes('{{resolve:')) return text;
  const valueOf = (written: string, target: string): string | Unresolved => {
    const value = scope.dynamicValue?.(target);
    if (typeof value !== 'string') scope.fetchedValues.set(written, { label: target, target });
    return value ?? new Unresolved({ kind: 'dynamic-reference', reference: written }, target);
  };
  const [first] = text.matchAll(DYNAMIC_REFERENCE);
  if (first?.[0] === text) return valueOf(text, first[1]);
  return text.replace(DYNAMIC_REFERENCE, (written, target: string) => textOf(valueOf(written, target)));
}
