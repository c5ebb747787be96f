import { ScalarType } from '../../aws/cause';
import { withoutUrlSecrets } from '../../aws/sns/endpoint-url';
import {
  hasPlaceholder,
  isKnown,
  placeholder,
  describePlaceholders,
  Unknown,
  unknownWithin,
  Value,
} from '../../aws/unknown';
import { fieldsOf, isFields, isScalar, listOf, mapValues, own, parseYamlBoolean, textOf, Unresolved } from '../values';

/** A placeholder that stands as a bare JSON value, as `"maxReceiveCount": ${Count}` gives. */
const UNQUOTED_PLACEHOLDER = /("\s*:\s*)__unknown_[A-Za-z0-9]+__(?=\s*[,}])/g;
/** Takes the place of such a placeholder, in quotes, so that the rest of the JSON can be parsed. */
const OPEN_VALUE = placeholder('OpenValue');

/** How much of a wrong value is quoted in a message. */
const QUOTED_LENGTH = 60;

/** A resolved value, read as the type that a property needs. Whatever lies under an unknown value is unknown too. */
export class Property {
  constructor(
    readonly value: unknown,
    private readonly name: string,
  ) {}

  /** Whether the template sets it, even to a value that is unknown. */
  public get isSet(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  /** Why the value as a whole is unknown, if it is. */
  public get unknown(): Unknown | undefined {
    return this.value instanceof Unknown ? new Unknown(this.value.cause) : undefined;
  }

  /** The property of this name within this one. */
  public at(name: string): Property {
    const { value } = this;
    if (!(value instanceof Unresolved)) return new Property(own(fieldsOf(value), name), name);
    const alternatives = value.alternatives.map((alternative) => new Property(alternative, name).at(name).value);
    return new Property(new Unresolved(value.cause, value.label + name, alternatives), name);
  }

  /** A list that is unknown as a whole has one unknown item. */
  public items(): Property[] {
    return listOf(this.value)
      .flat()
      .map((item) => new Property(item, this.name));
  }

  public itemTexts(): string[] {
    return this.items().map((item) => item.text());
  }

  /** The values that it may have: one, unless it depends on an unresolved condition. */
  public alternatives(): Property[] {
    const { value, name } = this;
    if (!(value instanceof Unresolved) || value.alternatives.length === 0) return this.isSet ? [this] : [];
    return value.alternatives.flatMap((alternative) => new Property(alternative, name).alternatives());
  }

  /** Empty when it is not set; what is unresolved is a placeholder. */
  public text(): string {
    return textOf(this.value);
  }

  /** Like `text`, but undefined when it is not set and unknown when the whole of it is. */
  public optionalText(): Value<string | undefined> {
    return this.unknown ?? (this.text() || undefined);
  }

  /** A word from a fixed set, which no placeholder can be part of. */
  public word<F extends string | undefined>(fallback: F): Value<string | F> {
    return this.scalar('text', fallback, (text) => text);
  }

  /** As `word`, but any word other than these is unknown. */
  public choice<C extends string>(choices: readonly C[], fallback: C): Value<C> {
    const found = this.word(fallback);
    if (!isKnown(found)) return found;
    const chosen = choices.find((choice) => choice === found);
    return chosen ?? new Unknown({ kind: 'wrong-choice', property: this.name, choices, found });
  }

  public number<F extends number | undefined | Unknown>(fallback: F): Value<number | F> {
    return this.scalar('number', fallback, parseNumber);
  }

  public boolean<F extends boolean | undefined>(fallback: F): Value<boolean | F> {
    return this.scalar('boolean', fallback, parseYamlBoolean);
  }

  /** A property of type Json, which may also be written as a string. A string that is not JSON stays one. */
  public json(): Property {
    if (typeof this.value !== 'string') return this;
    const unresolved = new Unresolved({ kind: 'deploy-time-value', expression: this.name }, this.name);
    try {
      const text = this.value.replace(UNQUOTED_PLACEHOLDER, `$1"${OPEN_VALUE}"`);
      const parsed: unknown = JSON.parse(text, (_, value: unknown) => (value === OPEN_VALUE ? unresolved : value));
      return new Property(parsed, this.name);
    } catch {
      return hasPlaceholder(this.value) ? new Property(unresolved, this.name) : this;
    }
  }

  /** The whole value, unless any piece of it is unresolved. */
  public whole(): Value<unknown> {
    const unknown = unknownWithin(this.value);
    return unknown ? new Unknown(unknown.cause) : this.value;
  }

  /** A map of strings. */
  public texts(): Record<string, string> {
    return mapValues(fieldsOf(this.value), textOf) as Record<string, string>;
  }

  /** A list of pairs, such as tags, as a map. */
  public pairs(key: string): Record<string, string> {
    const known = this.items().filter((item) => isFields(item.value));
    return Object.fromEntries(known.map((item) => [item.at(key).text(), item.at('Value').text()]));
  }

  private scalar<T, F>(expected: ScalarType, fallback: F, parse: (text: string) => T | undefined): Value<T | F> {
    if (!this.isSet) return fallback;
    const text = this.text().trim();
    if (hasPlaceholder(text)) {
      const expression = describePlaceholders(withoutUrlSecrets(text));
      return this.unknown ?? new Unknown({ kind: 'deploy-time-value', expression });
    }

    const parsed = isScalar(this.value) ? parse(text) : undefined;
    if (parsed !== undefined) return parsed;
    return new Unknown({ kind: 'wrong-type', property: this.name, expected, found: excerptOf(text) });
  }
}

/** Applies a function to a value that is known. */
export function whenKnown<T, R>(value: Value<T>, use: (known: T) => Value<R>): Value<R> {
  return isKnown(value) ? use(value) : value;
}

/** As much of a wrong value as a message may quote. */
export function excerptOf(text: string): string {
  return withoutUrlSecrets(text).slice(0, QUOTED_LENGTH);
}

function parseNumber(text: string): number | undefined {
  return text !== '' && Number.isFinite(Number(text)) ? Number(text) : undefined;
}
