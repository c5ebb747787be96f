import { reportFailedCall } from './call-reports';
import { Actions, Context } from './context';
import { accessTo, arnForCaller, Need, requireGrant } from './grants';
import { integer, requiredText, structures, text, texts } from './input';
import { notEmulated } from './not-emulated';
import { page } from './pages';
import { servedText, whereToPut } from './stored-text';
import { AwsError } from '../aws/errors';
import { isDenied } from '../aws/iam/access';
import { JsonObject } from '../common/json';
import { Secret } from '../common/secret';
import { ParameterVersion, storesOf } from '../stores/stores';
import { handOut, parameterNames, versionsOfParameter } from '../stores/values';

const MAX_NAMES = 10;
const TYPES = ['String', 'StringList', 'SecureString'];
/** In bytes. */
const LONGEST_VALUE = { standard: 4096, advanced: 8192 };
/** A name or an ARN, and then perhaps a version or a label. */
const NAME_AND_SELECTOR = /^(?:arn:.*?:parameter)?([^:]*)(?::(.*))?$/s;

export const ssmActions: Actions = {
  GetParameter(input, context) {
    const written = requiredText(input.Name, 'Name');
    const parameter = getParameter('ssm:GetParameter', written, input, context);
    if (parameter) return { Parameter: parameter };
    const { name } = parseName(written, context);
    const exists = versionsOfParameter(context.world, name).length > 0;
    throw exists ? new AwsError('ParameterVersionNotFound', `${written} was not found.`) : notFound(name);
  },

  GetParameters(input, context) {
    const names = namesIn(input);
    const found = names.map((name) => getParameter('ssm:GetParameters', name, input, context));
    const InvalidParameters = names.filter((_, index) => !found[index]);
    // The call succeeds, and few handlers look at this list.
    for (const name of InvalidParameters) reportFailedCall('ssm:GetParameters', notFound(name), context);
    return { Parameters: found.filter(Boolean), InvalidParameters };
  },

  GetParametersByPath(input, context) {
    const path = requiredText(input.Path, 'Path');
    const size = integer(input.MaxResults, 'MaxResults') ?? MAX_NAMES;
    if (!path.startsWith('/')) throw new AwsError('ValidationException', 'A path must start with a slash.');
    if (size < 1 || size > MAX_NAMES) throw new AwsError('ValidationException', `MaxResults is 1 to ${MAX_NAMES}.`);
    if (structures(input.ParameterFilters, 'ParameterFilters').length > 0) throw notEmulated('ParameterFilters');
    const folder = path.replace(/\/$/, '');
    const needs = [path, folder].map((each) => needOn('ssm:GetParametersByPath', each, context));
    requireGrant(needs.find((need) => !isDenied(accessTo(need, context))) ?? needs[0], context);

    const isWanted = (name: string): boolean => {
      const rooted = withSlash(name);
      return rooted.startsWith(`${folder}/`) && (input.Recursive === true || !rooted.includes('/', folder.length + 1));
    };
    const latest = (name: string): ParameterVersion | undefined => versionsOfParameter(context.world, name).at(-1);
    const names = parameterNames(context.world).filter((name) => isWanted(name) && latest(name));
    const { items, nextToken } = page(names, (name) => name, size, text(input.NextToken, 'NextToken'));
    return { Parameters: items.map((name) => describe(name, latest(name)!, input, context)), NextToken: nextToken };
  },

  PutParameter(input, context) {
    const { name } = parseName(requiredText(input.Name, 'Name'), context);
    const value = requiredText(input.Value, 'Value');
    const versions = versionsOfParameter(context.world, name);
    const keyArn = text(input.KeyId, 'KeyId');
    const declared = { policy: [], keyArn };
    requireGrant({ ...needOn('ssm:PutParameter', name, context), declared, keyActions: ['kms:Encrypt'] }, context);
    if (versions.length > 0 && input.Overwrite !== true) {
      const advice = 'To overwrite this value, set the overwrite option in the request to true.';
      throw new AwsError('ParameterAlreadyExists', `The parameter already exists. ${advice}`);
    }
    const type = text(input.Type, 'Type') ?? versions.at(-1)?.type ?? '';
    if (!TYPES.includes(type)) throw new AwsError('ValidationException', `Type must be one of ${TYPES.join(', ')}.`);
    const limit = (input.Tier ?? 'Standard') === 'Standard' ? LONGEST_VALUE.standard : LONGEST_VALUE.advanced;
    if (Buffer.byteLength(value) > limit) {
      throw new AwsError('ValidationException', `A parameter of this tier may have at most ${limit} bytes.`);
    }
    const version = versions.length + 1;
    const added = { type, value: new Secret(value), version, keyArn };
    storesOf(context.world).parameterVersions.set(name, [...versions, added]);
    return { Version: version, Tier: input.Tier === 'Advanced' ? 'Advanced' : 'Standard' };
  },

  DeleteParameter(input, context) {
    const name = requiredText(input.Name, 'Name');
    requireGrant(needOn('ssm:DeleteParameter', name, context), context);
    if (!deleteParameter(name, context)) throw notFound(name);
    return {};
  },

  DeleteParameters(input, context) {
    const names = namesIn(input);
    for (const name of names) requireGrant(needOn('ssm:DeleteParameters', name, context), context);
    const DeletedParameters = names.filter((name) => deleteParameter(name, context));
    return { DeletedParameters, InvalidParameters: names.filter((name) => !DeletedParameters.includes(name)) };
  },
};

function namesIn(input: JsonObject): string[] {
  const names = texts(input.Names, 'Names');
  if (names.length === 0 || names.length > MAX_NAMES) {
    throw new AwsError('ValidationException', `Names must have 1 to ${MAX_NAMES} members.`);
  }
  return [...new Set(names)];
}

/** A name means the same parameter with or without its first slash. */
function parseName(written: string, { world }: Context): { name: string; selector?: string } {
  const [, given, selector] = NAME_AND_SELECTOR.exec(written)!;
  return { name: parameterNames(world).find((name) => withSlash(name) === withSlash(given)) ?? given, selector };
}

function withSlash(name: string): string {
  return name.startsWith('/') ? name : `/${name}`;
}

function arnOf(name: string, context: Context): string {
  const declared = context.topology.storage().parameters.find((parameter) => parameter.name === name);
  return declared?.arn ?? arnForCaller('ssm', `parameter${withSlash(name)}`, context);
}

function needOn(action: string, name: string, context: Context): Need {
  return { action, arn: arnOf(name, context) };
}

function getParameter(action: string, written: string, input: JsonObject, context: Context): object | undefined {
  const { name, selector } = parseName(written, context);
  const versions = versionsOfParameter(context.world, name);
  const found = selector === undefined ? versions.at(-1) : versions.find(({ version }) => `${version}` === selector);
  const declared = { policy: [], keyArn: found?.keyArn };
  const keyActions = input.WithDecryption === true ? ['kms:Decrypt'] : [];
  requireGrant({ ...needOn(action, name, context), declared, keyActions }, context);
  return found && { ...describe(name, found, input, context), Selector: selector && `:${selector}` };
}

function describe(name: string, parameter: ParameterVersion, input: JsonObject, context: Context): object {
  const { type, value, version } = parameter;
  const isSecure = type === 'SecureString';
  const plain = servedText(name, isSecure ? handOut(context.world, value) : value.reveal(), context);
  const isEncrypted = isSecure && input.WithDecryption !== true;
  return {
    Name: name,
    Type: type,
    Value: isEncrypted ? Buffer.from(`encrypted ${name}`).toString('base64') : plain,
    Version: version,
    LastModifiedDate: context.world.clock.epoch / 1000,
    ARN: arnOf(name, context),
    DataType: 'text',
  };
}

/** Returns whether it existed. */
function deleteParameter(written: string, context: Context): boolean {
  const { name } = parseName(written, context);
  const exists = versionsOfParameter(context.world, name).length > 0;
  if (exists) storesOf(context.world).parameterVersions.set(name, []);
  return exists;
}

function notFound(name: string): AwsError {
  return new AwsError('ParameterNotFound', `Parameter ${name} not found. ${whereToPut(name, 'ssmParameters')}`);
}
