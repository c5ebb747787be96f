import { expandEvents } from './events';
import { Expansion } from './expansion';
import { getArn, ref } from './expressions';
import { GeneratedRole } from './grants';
import { evaluate } from '../resolve/intrinsics/evaluate';
import { Stack } from '../resolve/stack';
import { Fields, fieldsOf, functionName, listOf, mapValues, own, textOf } from '../values';

/** What SAM makes when a destination has only a type. */
const GENERATED_DESTINATIONS: Readonly<Record<string, 'Queue' | 'Topic'>> = { SQS: 'Queue', SNS: 'Topic' };

/**
 * SAM puts these on the alias, the version or a resource of their own. Left on the function, what they refer to would
 * seem to be needed before it, as the alarms of a gradual deployment would, which themselves name the function.
 */
const OF_OTHER_RESOURCES = [
  'DeploymentPreference',
  'ProvisionedConcurrencyConfig',
  'VersionDescription',
  'FunctionUrlConfig',
];

export function expandFunction(expansion: Expansion, properties: Fields, stack: Stack): void {
  const id = expansion.owner.logicalId;
  const { Events, Policies, DeadLetterQueue, EventInvokeConfig, AutoPublishAlias, Role, ...rest } = properties;
  const role = new GeneratedRole();
  role.addPolicies(Policies);
  const { Type, TargetArn } = fieldsOf(DeadLetterQueue);
  role.allowSending(Type, TargetArn);

  const aliases = new Map<string, string>();
  const aliasName = textOf(evaluate(AutoPublishAlias, stack));
  if (aliasName !== '') publishAlias(expansion, aliasName, aliases);
  const alias = aliases.get('Alias');
  // Events invoke the alias, if there is one.
  const target = { name: ref(alias ?? id), arn: alias ? ref(alias) : getArn(id), role };
  const unread = expandEvents(expansion, Events, target, stack);
  if (EventInvokeConfig !== undefined) {
    configureInvocation(expansion.at('Properties', 'EventInvokeConfig'), fieldsOf(EventInvokeConfig), role, aliases);
  }

  const roleArn = orGenerated(Role, getArn(`${id}Role`));
  const usesGeneratedRole = JSON.stringify(roleArn) !== JSON.stringify(Role);
  if (usesGeneratedRole) role.declare(expansion, `${id}Role`, 'lambda', properties.PermissionsBoundary);
  const plainProperties = { ...ownProperties(rest), Role: roleArn, DeadLetterConfig: { TargetArn } };
  expansion.add(id, 'AWS::Lambda::Function', plainProperties, { aliases, unread });
}

export function expandStateMachine(expansion: Expansion, properties: Fields, stack: Stack): void {
  const id = expansion.owner.logicalId;
  const { Events, Policies, Role, Name, ...rest } = properties;
  const role = new GeneratedRole();
  role.addPolicies(Policies);
  if (Role === undefined) role.declare(expansion, `${id}Role`, 'states', properties.PermissionsBoundary);
  const unread = expandEvents(expansion, Events, { name: ref(id), arn: ref(id), role }, stack);
  const plainProperties = { ...ownProperties(rest), StateMachineName: Name, RoleArn: Role ?? getArn(`${id}Role`) };
  expansion.add(id, 'AWS::StepFunctions::StateMachine', plainProperties, { unread });
}

function ownProperties(properties: Fields): Fields {
  return mapValues(properties, (value, name) => (OF_OTHER_RESOURCES.includes(name) ? undefined : value));
}

/** Puts the generated value wherever the template gives none, even in just one branch of an `Fn::If`. */
function orGenerated(written: unknown, generated: unknown): unknown {
  if (written === undefined || fieldsOf(written).Ref === 'AWS::NoValue') return generated;
  if (functionName(written) !== 'Fn::If') return written;
  const [condition, ...branches] = listOf(fieldsOf(written)['Fn::If']);
  return { 'Fn::If': [condition, ...branches.map((branch) => orGenerated(branch, generated))] };
}

function publishAlias(expansion: Expansion, name: string, aliases: Map<string, string>): void {
  const id = expansion.owner.logicalId;
  // SAM ends a version's ID with a hash of the code, so no resource in the template has it. We use a 0 for the hash.
  const versionId = `${id}Version0`;
  // A logical ID has only letters and digits, so SAM writes D for a dash and U for an underscore.
  const aliasId = `${id}Alias${name.replaceAll('-', 'D').replaceAll('_', 'U')}`;
  expansion.add(versionId, 'AWS::Lambda::Version', { FunctionName: ref(id) });
  expansion.add(aliasId, 'AWS::Lambda::Alias', { FunctionName: ref(id), Name: name });
  aliases.set('Version', versionId);
  aliases.set('Alias', aliasId);
}

function configureInvocation(
  expansion: Expansion,
  config: Fields,
  role: GeneratedRole,
  aliases: Map<string, string>,
): void {
  const id = `${expansion.owner.logicalId}EventInvokeConfig`;
  const destination = (outcome: string): Fields => {
    const { Type, Destination } = fieldsOf(fieldsOf(config.DestinationConfig)[outcome]);
    const kind = own(GENERATED_DESTINATIONS, textOf(Type));
    if (kind === undefined || Destination !== undefined) {
      role.allowSending(Type, Destination);
      return { Destination };
    }
    const generatedId = id + outcome + kind;
    expansion.add(generatedId, `AWS::${Type}::${kind}`, {});
    aliases.set(`Destination${kind}`, generatedId);
    role.allowSending(Type, getArn(generatedId));
    return { Destination: getArn(generatedId) };
  };
  const DestinationConfig = { OnSuccess: destination('OnSuccess'), OnFailure: destination('OnFailure') };
  expansion.add(id, 'AWS::Lambda::EventInvokeConfig', {
    ...config,
    FunctionName: ref(expansion.owner.logicalId),
    DestinationConfig,
  });
}
