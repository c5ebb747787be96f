import { reportFailedCall } from './call-reports';
import { Actions, Context } from './context';
import { arnForCaller, requireGrant } from './grants';
import { requiredText, text, texts } from './input';
import { notEmulated } from './not-emulated';
import { servedText, whereToPut } from './stored-text';
import { AwsError } from '../aws/errors';
import { resourcesAllowed } from '../aws/iam/policy-grants';
import { randomPassword } from '../aws/secrets/password';
import { replacePlaceholders, SECRET_ARN_SUFFIX } from '../aws/unknown';
import { JsonObject } from '../common/json';
import { Secret } from '../common/secret';
import { SecretVersion, storesOf } from '../stores/stores';
import { CURRENT_STAGE, handOut, secretNameIn, secretVersion, versionsOfSecret } from '../stores/values';

const PREVIOUS_STAGE = 'AWSPREVIOUS';
const READ_KEY = ['kms:Decrypt'];
const WRITE_KEY = ['kms:GenerateDataKey'];

/** A secret that the caller may use. It need not exist. */
interface OpenedSecret {
  readonly ARN: string;
  readonly Name: string;
  readonly versions: readonly SecretVersion[];
  readonly exists: boolean;
}

export const secretActions: Actions = {
  GetSecretValue: getSecretValue,

  BatchGetSecretValue(input, context) {
    requireGrant({ action: 'secretsmanager:BatchGetSecretValue', arn: '*' }, context);
    if (input.Filters !== undefined) throw notEmulated('BatchGetSecretValue with Filters');
    const SecretValues: object[] = [];
    const Errors: object[] = [];
    for (const SecretId of texts(input.SecretIdList, 'SecretIdList')) {
      try {
        SecretValues.push(getSecretValue({ SecretId }, context));
      } catch (error) {
        if (!(error instanceof AwsError)) throw error;
        reportFailedCall('secretsmanager:BatchGetSecretValue', error, context);
        Errors.push({ SecretId, ErrorCode: error.code, Message: error.message });
      }
    }
    return { SecretValues, Errors };
  },

  DescribeSecret(input, context) {
    const { ARN, Name, versions } = openExisting('DescribeSecret', input, [], context);
    const staged = versions.filter(({ stages }) => stages.length > 0).map(({ id, stages }) => [id, stages]);
    return { ARN, Name, CreatedDate: createdDate(context), VersionIdsToStages: Object.fromEntries(staged) };
  },

  PutSecretValue: (input, context) =>
    addVersion(openExisting('PutSecretValue', input, WRITE_KEY, context), input, context),

  UpdateSecret: (input, context) => addVersion(openExisting('UpdateSecret', input, WRITE_KEY, context), input, context),

  CreateSecret(input, context) {
    const secret = open('CreateSecret', requiredText(input.Name, 'Name'), [], context);
    if (secret.exists) {
      const problem = `The operation failed because the secret ${secret.Name} already exists.`;
      throw new AwsError('ResourceExistsException', problem);
    }
    storesOf(context.world).secretVersions.set(secret.Name, []);
    return addVersion(secret, input, context);
  },

  GetRandomPassword(input, context) {
    requireGrant({ action: 'secretsmanager:GetRandomPassword', arn: '*' }, context);
    const RandomPassword = randomPassword(input, (limit) => context.world.random.below(limit));
    if (RandomPassword !== undefined) return { RandomPassword };
    throw new AwsError('InvalidParameterException', 'No password has this length and these kinds of character.');
  },
};

function getSecretValue(input: JsonObject, context: Context): object {
  const { ARN, Name, versions } = openExisting('GetSecretValue', input, READ_KEY, context);
  const version = secretVersion(versions, text(input.VersionId, 'VersionId'), text(input.VersionStage, 'VersionStage'));
  if (!version) {
    const advice = versions.length === 0 ? ` ${whereToPut(Name, 'secrets')}` : '';
    throw new AwsError('ResourceNotFoundException', `Secrets Manager can't find the specified secret value.${advice}`);
  }
  return {
    ARN,
    Name,
    VersionId: version.id,
    VersionStages: version.stages,
    CreatedDate: createdDate(context),
    [version.isBinary ? 'SecretBinary' : 'SecretString']: servedText(
      Name,
      handOut(context.world, version.value),
      context,
    ),
  };
}

function createdDate({ world }: Context): number {
  return world.clock.epoch / 1000;
}

function openExisting(action: string, input: JsonObject, keyActions: string[], context: Context): OpenedSecret {
  const secret = open(action, requiredText(input.SecretId, 'SecretId'), keyActions, context);
  if (secret.exists) return secret;
  const advice = whereToPut(secret.Name, 'secrets');
  throw new AwsError('ResourceNotFoundException', `Secrets Manager can't find the specified secret. ${advice}`);
}

function open(action: string, id: string, keyActions: string[], context: Context): OpenedSecret {
  const { world, topology } = context;
  const Name = secretNameIn(world, id);
  const declared = topology.storage().secrets.find(({ name }) => name === Name);
  const ARN = declared?.arn ?? arnOfOutsideSecret(id, Name, context);
  requireGrant({ action: `secretsmanager:${action}`, arn: ARN, declared, keyActions }, context);
  const versions = versionsOfSecret(world, Name);
  const exists = declared !== undefined || versions.length > 0 || storesOf(world).secretVersions.has(Name);
  return { ARN, Name, versions, exists };
}

/** Only a whole ARN tells the suffix of a secret that is not in the templates. The call may have one, or the role. */
function arnOfOutsideSecret(id: string, name: string, context: Context): string {
  const isArn = id.startsWith('arn:');
  // What a template leaves open may be a whole ARN too.
  const isWholeArn = isArn ? !id.endsWith(`:secret:${name}`) : replacePlaceholders(id, () => '') === '';
  if (isWholeArn) return id;
  const stem = isArn ? id : arnForCaller('secretsmanager', `secret:${name}`, context);
  const granted = context.caller.kind === 'role' ? resourcesAllowed(context.caller.policy) : [];
  const suffixes = granted.map((arn) => arn.split(`:secret:${name}-`)[1] ?? '');
  return `${stem}-${suffixes.find((suffix) => /^[A-Za-z\d]{6}$/.test(suffix)) ?? SECRET_ARN_SUFFIX}`;
}

/** The new version takes its stages from the versions that had them. Without a value, nothing changes. */
function addVersion({ ARN, Name, versions }: OpenedSecret, input: JsonObject, { world }: Context): object {
  const binary = text(input.SecretBinary, 'SecretBinary');
  const value = text(input.SecretString, 'SecretString') ?? binary;
  if (value === undefined) return { ARN, Name };
  const id = text(input.ClientRequestToken, 'ClientRequestToken') ?? world.ids.uuid();
  const stages = input.VersionStages === undefined ? [CURRENT_STAGE] : texts(input.VersionStages, 'VersionStages');
  const repeated = versions.find((version) => version.id === id);
  if (repeated && repeated.value.reveal() !== value) {
    throw new AwsError('ResourceExistsException', `The version ${id} already exists, with another value.`);
  }
  if (!repeated) {
    const added = { id, value: new Secret(value), isBinary: binary !== undefined, stages };
    storesOf(world).secretVersions.set(Name, [...versions.map((version) => without(stages, version)), added]);
  }
  return { ARN, Name, VersionId: id, VersionStages: stages };
}

/** The version that loses the current stage becomes the previous one. */
function without(taken: readonly string[], version: SecretVersion): SecretVersion {
  const left = version.stages.filter((stage) => !taken.includes(stage));
  if (!taken.includes(CURRENT_STAGE)) return { ...version, stages: left };
  const others = left.filter((stage) => stage !== PREVIOUS_STAGE);
  return { ...version, stages: version.stages.includes(CURRENT_STAGE) ? [...others, PREVIOUS_STAGE] : others };
}
