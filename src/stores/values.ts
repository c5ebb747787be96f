/** Parameters and secrets. What a handler wrote wins over the settings file, and that wins over the templates. */
import { ParameterVersion, SecretVersion, storesOf } from './stores';
import { parseArn } from '../aws/arn';
import { randomPassword } from '../aws/secrets/password';
import { hasPlaceholder, placeholder, replacePlaceholders } from '../aws/unknown';
import { isJsonObject, JsonObject, parseJson } from '../common/json';
import { Secret, SHORTEST_DISTINCT } from '../common/secret';
import { Emulator } from '../emulator/emulator';
import { Random } from '../emulator/random';
import { LambdaFunction } from '../topology';
import { DeclaredSecret, StoredResource } from '../topology/storage';

export const CURRENT_STAGE = 'AWSCURRENT';
const FIRST_VERSION_ID = '00000000-0000-4000-8000-000000000001';
/** The six characters that Secrets Manager puts after a secret's name in its ARN. */
const ARN_SUFFIX = /-[A-Za-z\d]{6}$/;
/** Only the end of the name counts, so that `shippingDays` or `keyVersion` is no credential. */
const CREDENTIAL_FIELD = /(pass(word|phrase|code)?|pwd|secret|token|key|pin(.?code)?|otp|credential)s?$/i;
/** A value may refer to another, but not for ever. */
const MAX_REFERENCE_DEPTH = 4;

/** The variables of a function that hold a dynamic reference, or an SSM-typed parameter, that has a value here. */
export function resolvedVariables(emulator: Emulator, fn: LambdaFunction): Record<string, string> {
  const resolved = Object.entries(fn.environment)
    .filter(([, value]) => hasPlaceholder(value))
    .map(([name, value]) => [name, withReferences(emulator, value, fn.source.stack)]);
  return Object.fromEntries(resolved.filter(([name, value]) => value !== fn.environment[name]));
}

/** The names of all parameters, among them any that were deleted. */
export function parameterNames(emulator: Emulator): string[] {
  const { parameters, givenParameters } = emulator.topology.storage();
  const aliases = new Set(parameters.flatMap(({ label, logicalId }) => [label, logicalId]));
  const given = [...givenParameters.keys()].filter((name) => !aliases.has(name));
  const written = storesOf(emulator).parameterVersions.keys();
  return [...new Set([...parameters.map(({ name }) => name), ...given, ...written])];
}

/** Oldest first, and none for a parameter that does not exist. */
export function versionsOfParameter(emulator: Emulator, name: string, depth = 0): readonly ParameterVersion[] {
  const written = storesOf(emulator).parameterVersions.get(name);
  if (written) return written;
  const { parameters, givenParameters } = emulator.topology.storage();
  const declared = parameters.find((parameter) => parameter.name === name);
  const given = givenValue(givenParameters, name, declared);
  if (given) return [{ type: declared?.type ?? 'String', value: given, version: 1 }];
  if (!declared) return [];
  const value = new Secret(withReferences(emulator, declared.value.reveal(), undefined, depth));
  return [{ type: declared.type, value, version: 1 }];
}

/** The name of the secret that a `SecretId` means. That may be a name, an ARN, or an ARN without its suffix. */
export function secretNameIn(emulator: Emulator, id: string): string {
  const { secrets, givenSecrets } = emulator.topology.storage();
  const inArn = parseArn(id)?.resource.replace(/^secret:/, '');
  if (inArn === undefined) return id;
  const isWholeName = secrets.some(({ name }) => name === inArn) || givenSecrets.has(inArn);
  return isWholeName || storesOf(emulator).secretVersions.has(inArn) ? inArn : inArn.replace(ARN_SUFFIX, '');
}

/** Oldest first, and none for a secret that has no value. */
export function versionsOfSecret(emulator: Emulator, name: string, depth = 0): readonly SecretVersion[] {
  const written = storesOf(emulator).secretVersions.get(name);
  if (written) return written;
  const { secrets, givenSecrets } = emulator.topology.storage();
  const declared = secrets.find((secret) => secret.name === name);
  const byArn = [...givenSecrets].find(([id]) => secretNameIn(emulator, id) === name)?.[1];
  const value = givenValue(givenSecrets, name, declared) ?? byArn ?? declaredValue(emulator, declared, depth);
  return value ? [{ id: FIRST_VERSION_ID, value, isBinary: false, stages: [CURRENT_STAGE] }] : [];
}

/** The version that has the id and the stage. With neither, the current one. */
export function secretVersion(
  versions: readonly SecretVersion[],
  id: string | undefined,
  stage: string | undefined,
): SecretVersion | undefined {
  const wantedStage = stage || (id ? undefined : CURRENT_STAGE);
  return versions.find((each) => (!id || each.id === id) && (!wantedStage || each.stages.includes(wantedStage)));
}

/** The text of a secret that a handler is about to get. From now on our output hides it. */
export function handOut(emulator: Emulator, secret: Secret): string {
  const text = secret.reveal();
  for (const piece of [text, ...secretFieldsIn(parseJson(text))]) emulator.keepSecret(piece);
  return text;
}

/** A JSON secret also holds the likes of a port or `true`, so a short field or a number counts only by its name. */
function secretFieldsIn(value: unknown, name = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => secretFieldsIn(item, name));
  if (isJsonObject(value)) return Object.entries(value).flatMap(([key, field]) => secretFieldsIn(field, key));
  const isDistinct = typeof value === 'string' && value.length >= SHORTEST_DISTINCT;
  const isCredential = ['string', 'number'].includes(typeof value) && CREDENTIAL_FIELD.test(name);
  return isDistinct || isCredential ? [String(value)] : [];
}

/** The settings may name a resource as people do, since CloudFormation often makes up the physical name. */
function givenValue(given: ReadonlyMap<string, Secret>, name: string, declared?: StoredResource): Secret | undefined {
  return given.get(name) ?? (declared && (given.get(declared.label) ?? given.get(declared.logicalId)));
}

function declaredValue(emulator: Emulator, secret: DeclaredSecret | undefined, depth: number): Secret | undefined {
  const text = secret?.recipe ? generatedValue(secret.name, secret.recipe) : secret?.value?.reveal();
  return text === undefined ? undefined : new Secret(withReferences(emulator, text, undefined, depth));
}

/**
 * The name seeds the password, so it is the same in every run and after every reload. A recipe that cannot be followed,
 * such as one with an unknown length, leaves the secret without a value.
 */
function generatedValue(name: string, recipe: JsonObject): string | undefined {
  const random = new Random([...name].reduce((seed, character) => (seed * 31 + character.charCodeAt(0)) % 2 ** 31, 0));
  const password = randomPassword(recipe, (limit) => random.below(limit));
  if (password === undefined || recipe.GenerateStringKey === undefined) return password;
  const template = parseJson(String(recipe.SecretStringTemplate));
  if (!isJsonObject(template)) return undefined;
  return JSON.stringify({ ...template, [String(recipe.GenerateStringKey)]: password });
}

/** Fills in each placeholder that stands for one dynamic reference with a value. */
function withReferences(emulator: Emulator, text: string, stack: string | undefined, depth = 0): string {
  if (depth > MAX_REFERENCE_DEPTH) return text;
  return replacePlaceholders(text, (label) => {
    const standIn = placeholder(label);
    const all = emulator.topology.storage().references.filter((each) => each.placeholder === standIn);
    const ofStack = all.filter((each) => each.stack === stack);
    const [target, ...rivals] = new Set((ofStack.length > 0 ? ofStack : all).map((each) => each.target));
    return (target !== undefined && rivals.length === 0 ? valueAt(emulator, target, depth + 1) : undefined) ?? standIn;
  });
}

/** Reads `ssm:NAME:VERSION` or `secretsmanager:ID:SecretString:KEY:STAGE:VERSION`. All after the name is optional. */
function valueAt(emulator: Emulator, target: string, depth: number): string | undefined {
  const [service, ...fields] = target.split(':');
  if (service !== 'secretsmanager') {
    const value = versionsOfParameter(emulator, fields[0], depth).at(-1)?.value;
    return value && (service === 'ssm-secure' ? handOut(emulator, value) : value.reveal());
  }
  const fieldsInId = fields[0] === 'arn' ? 7 : 1;
  const name = secretNameIn(emulator, fields.slice(0, fieldsInId).join(':'));
  const [, key, stage, id] = fields.slice(fieldsInId);
  const version = secretVersion(versionsOfSecret(emulator, name, depth), id, stage);
  const text = version && handOut(emulator, version.value);
  if (!key || text === undefined) return text;
  const object = parseJson(text);
  return isJsonObject(object) && Object.hasOwn(object, key) ? String(object[key]) : undefined;
}
