import { JsonObject } from '../../common/json';

const DEFAULT_LENGTH = 32;
const MAX_LENGTH = 4096;

/** Each kind of character, by the option that leaves it out. */
const KINDS = {
  ExcludeLowercase: 'abcdefghijklmnopqrstuvwxyz',
  ExcludeUppercase: 'ABCDEFGHIJKLMNOPQRSTUVWXYZ',
  ExcludeNumbers: '0123456789',
  ExcludePunctuation: '!"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~',
};

/**
 * A password by the options of `GetRandomPassword`, which are also those of `GenerateSecretString`.
 * Undefined if no password fits them.
 *
 * @param below Gives a whole number from 0 up to, but not including, its argument.
 */
export function randomPassword(options: JsonObject, below: (limit: number) => number): string | undefined {
  const isOn = (name: string, byDefault = false): boolean => /^true$/i.test(String(options[name] ?? byDefault));
  const excluded = String(options.ExcludeCharacters ?? '');
  const kinds = Object.entries(KINDS)
    .filter(([option]) => !isOn(option))
    .map(([, characters]) => [...characters].filter((character) => !excluded.includes(character)))
    .filter((characters) => characters.length > 0);
  const alphabet = [...kinds.flat(), ...(isOn('IncludeSpace') ? [' '] : [])];
  const required = isOn('RequireEachIncludedType', true) ? kinds : [];
  const length = Number(options.PasswordLength ?? DEFAULT_LENGTH);
  if (alphabet.length === 0 || !(length >= Math.max(1, required.length) && length <= MAX_LENGTH)) return undefined;

  const oneOf = (characters: readonly string[]): string => characters[below(characters.length)];
  const password = Array.from({ length: length - required.length }, () => oneOf(alphabet));
  for (const characters of required) password.splice(below(password.length + 1), 0, oneOf(characters));
  return password.join('');
}
