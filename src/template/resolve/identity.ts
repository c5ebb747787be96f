import { arnIn, busName, parseFunctionName } from './arns';
import { StackEnvironment } from './environment';
import { withoutMarks } from './stand-ins';
import { queueUrl } from '../../aws/arn';
import { SNS, SQS } from '../../aws/limits';
import { SECRET_ARN_SUFFIX } from '../../aws/unknown';
import { digest, Fields, own, parseYamlBoolean, textOf, Unresolved } from '../values';

/** What a resource is called, and what `Ref` and `Fn::GetAtt` give for it. */
export interface ResourceIdentity {
  readonly name: string;
  /** True if the template gives the name, and false if CloudFormation generates it. */
  readonly named: boolean;
  readonly arn: string;
  readonly ref: unknown;
  readonly attributes: Fields;
}

/** All that a resource's name and ARN depend on. */
export interface ResourceToName {
  readonly type: string;
  readonly logicalId: string;
  readonly stackName: string;
  readonly environment: StackEnvironment;
  /** The name that CloudFormation generated, if the resource is deployed. */
  readonly physicalName?: string;
  /** Resolves one property. */
  property(name: string): unknown;
}

/** How the resources of one type are named. */
interface Naming {
  /** The property that gives the name. */
  readonly property?: string;
  /** What stands before the name in the ARN. */
  readonly prefix: string;
  /** `Ref` gives the ARN, where it usually gives the name. */
  readonly refIsArn?: boolean;
  /** The length to which a generated name is cut. */
  readonly maxLength?: number;
}

const NAMINGS: Readonly<Record<string, Naming>> = {
  'AWS::SQS::Queue': { property: 'QueueName', prefix: '', maxLength: SQS.nameLength },
  'AWS::SNS::Topic': { property: 'TopicName', prefix: '', refIsArn: true, maxLength: SNS.nameLength },
  'AWS::SNS::Subscription': { prefix: 'subscription:', refIsArn: true },
  'AWS::Lambda::Function': { property: 'FunctionName', prefix: 'function:', maxLength: 64 },
  'AWS::IAM::Role': { property: 'RoleName', prefix: 'role', maxLength: 64 },
  'AWS::IAM::User': { property: 'UserName', prefix: 'user' },
  'AWS::IAM::Group': { property: 'GroupName', prefix: 'group' },
  'AWS::IAM::ManagedPolicy': { property: 'ManagedPolicyName', prefix: 'policy', refIsArn: true },
  'AWS::KMS::Key': { prefix: 'key/' },
  'AWS::KMS::ReplicaKey': { prefix: 'key/' },
  'AWS::KMS::Alias': { property: 'AliasName', prefix: '' },
  'AWS::S3::Bucket': { property: 'BucketName', prefix: '', maxLength: 63 },
  'AWS::CloudWatch::Alarm': { property: 'AlarmName', prefix: 'alarm:' },
  'AWS::CloudWatch::CompositeAlarm': { property: 'AlarmName', prefix: 'alarm:' },
  'AWS::Events::Rule': { property: 'Name', prefix: 'rule/' },
  'AWS::Events::EventBus': { property: 'Name', prefix: 'event-bus/' },
  'AWS::Scheduler::Schedule': { property: 'Name', prefix: 'schedule/' },
  'AWS::Scheduler::ScheduleGroup': { property: 'Name', prefix: 'schedule-group/' },
  'AWS::Pipes::Pipe': { property: 'Name', prefix: 'pipe/' },
  'AWS::IoT::TopicRule': { property: 'RuleName', prefix: 'rule/' },
  'AWS::DynamoDB::Table': { property: 'TableName', prefix: 'table/' },
  'AWS::DynamoDB::GlobalTable': { property: 'TableName', prefix: 'table/' },
  'AWS::SSM::Parameter': { property: 'Name', prefix: 'parameter/' },
  'AWS::StepFunctions::StateMachine': { property: 'StateMachineName', prefix: 'stateMachine:', refIsArn: true },
  'AWS::SecretsManager::Secret': { property: 'Name', prefix: 'secret:', refIsArn: true },
  'AWS::ECS::TaskDefinition': { prefix: 'task-definition/', refIsArn: true },
  'AWS::ECS::Service': { property: 'ServiceName', prefix: 'service/', refIsArn: true },
  'AWS::ApplicationAutoScaling::ScalingPolicy': { prefix: 'scalingPolicy:', refIsArn: true },
  'AWS::AutoScaling::ScalingPolicy': { prefix: 'scalingPolicy:', refIsArn: true },
};

/** Where the service in an ARN is not the one in the resource type. */
const SERVICES: Readonly<Record<string, string>> = {
  stepfunctions: 'states',
  applicationautoscaling: 'autoscaling',
  kinesisfirehose: 'firehose',
};

const DEFAULT_MAX_NAME_LENGTH = 255;
const SECRET = 'AWS::SecretsManager::Secret';

/** Works out a resource's name and ARN, and what references to it give. */
export function identify(resource: ResourceToName): ResourceIdentity {
  const { type, logicalId, environment } = resource;
  if (type === 'AWS::Lambda::Alias' || type === 'AWS::Lambda::Version') return identifyAliasOrVersion(resource);
  if (type === 'AWS::SecretsManager::SecretTargetAttachment') return identifyAttachedSecret(resource);

  const [vendor, serviceInType = '', kind = ''] = type.toLowerCase().split('::');
  const service = own(SERVICES, serviceInType) ?? serviceInType;
  const naming = own(NAMINGS, type) ?? { prefix: `${kind}/` };
  const givenName = naming.property === undefined ? '' : textOf(resource.property(naming.property));
  const named = givenName !== '';
  const name = named ? givenName : generatedName(resource, naming.maxLength ?? DEFAULT_MAX_NAME_LENGTH);
  const arn = arnIn(environment, service, naming.prefix + pathInArn(resource, service) + nameForArn(type, name));

  // A custom resource, a third party's type or a nested stack decides at deployment what references to it give.
  if (vendor !== 'aws' || service === 'cloudformation') {
    const ref = new Unresolved({ kind: 'deploy-time-resource', logicalId }, logicalId);
    return { name, named, arn, ref, attributes: {} };
  }

  const attributes: Record<string, unknown> = { Arn: arn, Name: name, ...attributesOfType(resource, name, arn) };
  if (naming.property) attributes[naming.property] = name;
  if (type === 'AWS::SQS::Queue') return { name, named, arn, attributes, ref: attributes.QueueUrl };
  return { name, named, arn, attributes, ref: naming.refIsArn ? arn : name };
}

/** Cuts a name to a length. A cut name ends with a hash, so that different names stay different. */
export function shorten(name: string, maxLength: number): string {
  if (name.length <= maxLength) return name;
  const ending = `-${digest(name)}`;
  return name.slice(0, maxLength - ending.length) + ending;
}

/** The name that CloudFormation generated, or else the one that it would, without its random ending. */
function generatedName(resource: ResourceToName, maxLength: number): string {
  const { type, stackName, logicalId, physicalName } = resource;
  // CDK reads a secret's name from its ARN, and expects a generated one to have exactly one dash.
  if (type === SECRET) return `${logicalId}-${digest(stackName)}`;
  const suffix = isFifo(resource) ? '.fifo' : '';
  // A queue or topic that changes its type is replaced, and gets a new name.
  if (physicalName?.endsWith('.fifo') === (suffix !== '')) return physicalName!;
  const stem = `${stackName}-${logicalId}`.replace(/[^\w-]/g, '-');
  const name = shorten(stem, maxLength - suffix.length) + suffix;
  return type === 'AWS::S3::Bucket' ? name.toLowerCase() : name;
}

function isFifo({ type, property }: ResourceToName): boolean {
  const isTrue = (name: string): boolean => parseYamlBoolean(textOf(property(name))) === true;
  if (type === 'AWS::SQS::Queue') return isTrue('FifoQueue');
  return type === 'AWS::SNS::Topic' && isTrue('FifoTopic');
}

/** A parameter's ARN does not repeat the slash that starts its name, and a secret's ends in six more characters. */
function nameForArn(type: string, name: string): string {
  if (type === SECRET) return `${name}-${SECRET_ARN_SUFFIX}`;
  return type === 'AWS::SSM::Parameter' ? name.replace(/^\//, '') : name;
}

/** What some ARNs have just before the name: an IAM path, a schedule's group or a rule's event bus. */
function pathInArn({ type, property }: ResourceToName, service: string): string {
  if (service === 'iam' && own(NAMINGS, type)) return textOf(property('Path')) || '/';
  if (type === 'AWS::Scheduler::Schedule') return `${textOf(property('GroupName')) || 'default'}/`;
  if (type !== 'AWS::Events::Rule') return '';
  const bus = busName(textOf(property('EventBusName')));
  return bus === 'default' ? '' : `${bus}/`;
}

/** The attributes that only one type of resource has. */
function attributesOfType({ type, environment, property }: ResourceToName, name: string, arn: string): Fields {
  switch (type) {
    case 'AWS::SQS::Queue': {
      const partition = withoutMarks(environment.partition);
      return { QueueUrl: queueUrl({ ...environment, partition, service: 'sqs', resource: name }) };
    }
    case 'AWS::KMS::Key':
    case 'AWS::KMS::ReplicaKey':
      return { KeyId: name };
    case 'AWS::SSM::Parameter':
      return { Value: property('Value') };
    case SECRET:
      return { Id: arn };
    case 'AWS::DynamoDB::Table':
    case 'AWS::DynamoDB::GlobalTable':
      return { StreamArn: `${arn}/stream/latest` };
    default:
      return {};
  }
}

/** The ARN is the function's, followed by the alias or the version. Every version is taken to be the first. */
function identifyAliasOrVersion({ type, environment, property }: ResourceToName): ResourceIdentity {
  const name = type === 'AWS::Lambda::Alias' ? textOf(property('Name')) : '1';
  const arn = `${parseFunctionName(textOf(property('FunctionName')), environment).arn}:${name}`;
  return { name, named: false, arn, ref: arn, attributes: { Version: name } };
}

/** A reference to the attachment gives the ARN of its secret. */
function identifyAttachedSecret({ logicalId, environment, property }: ResourceToName): ResourceIdentity {
  const ref = property('SecretId');
  const arn = arnIn(environment, 'secretsmanager', `attachment/${logicalId}`);
  return { name: logicalId, named: false, arn, ref, attributes: { Id: ref } };
}
