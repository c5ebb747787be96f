import { Expansion, writtenProperties } from './expansion';
import { getArn, ref } from './expressions';
import { identityPolicy, invokePermission, resourcePolicy } from './grants';
import { Declaration } from '../resolve/declaration';
import { Fields, fieldsOf, listOf, own, textOf } from '../values';

/** One end of a connector. */
interface ConnectorEnd {
  /** Its service and kind, such as `SQS::Queue`. */
  readonly kind: string;
  readonly arn: unknown;
  readonly queueUrl: unknown;
  readonly roleName: unknown;
}

/** The IAM actions that each of a connector's permissions, `Read` and `Write`, stands for. */
type Actions = Readonly<Record<string, readonly string[]>>;

const READ_QUEUE = ['sqs:ReceiveMessage', 'sqs:GetQueueAttributes'];
const PUBLISH = { Write: ['sns:Publish'] };

function actionsOf(service: string, names: string): string[] {
  return names.split(' ').map((name) => `${service}:${name}`);
}

/** What follows the destination's ARN in that of something inside it, which a grant covers too. */
const CONTENTS: Readonly<Record<string, string>> = { 'DynamoDB::Table': '/index/*', 'S3::Bucket': '/*' };

/** What the source's role may do to the destination, by their kinds. Only what is emulated is listed. */
const SOURCE_ROLE_GRANTS: Readonly<Record<string, Actions>> = {
  'Lambda::Function SQS::Queue': {
    Read: READ_QUEUE,
    Write: ['sqs:DeleteMessage', 'sqs:SendMessage', 'sqs:ChangeMessageVisibility', 'sqs:PurgeQueue'],
  },
  'Lambda::Function SNS::Topic': PUBLISH,
  'Lambda::Function Lambda::Function': { Write: ['lambda:InvokeAsync', 'lambda:InvokeFunction'] },
  'Lambda::Function Events::EventBus': { Write: ['events:PutEvents'] },
  'Lambda::Function DynamoDB::Table': {
    Read: actionsOf('dynamodb', 'GetItem Query Scan BatchGetItem ConditionCheckItem PartiQLSelect'),
    Write: actionsOf(
      'dynamodb',
      'PutItem UpdateItem DeleteItem BatchWriteItem PartiQLDelete PartiQLInsert PartiQLUpdate',
    ),
  },
  'Lambda::Function S3::Bucket': {
    Read: actionsOf(
      's3',
      'GetObject GetObjectAcl GetObjectVersion GetObjectVersionAcl ListBucket* ListMultipartUploadParts',
    ),
    Write: actionsOf('s3', 'AbortMultipartUpload DeleteObject DeleteObjectVersion PutObject RestoreObject'),
  },
  'Lambda::Function StepFunctions::StateMachine': {
    Read: actionsOf('states', 'DescribeStateMachine* ListExecutions DescribeExecution GetExecutionHistory'),
    Write: actionsOf('states', 'StartExecution StartSyncExecution StopExecution'),
  },
  'StepFunctions::StateMachine SQS::Queue': { Write: ['sqs:SendMessage'] },
  'StepFunctions::StateMachine SNS::Topic': PUBLISH,
};
/** What a function may do to a queue that is its source. */
const CONSUMER_GRANTS: Actions = { Read: READ_QUEUE, Write: ['sqs:DeleteMessage'] };
/** The sources that send as a service, and so need a policy on the destination. */
const SERVICES: Readonly<Record<string, string>> = { 'SNS::Topic': 'sns', 'Events::Rule': 'events' };
const PLAIN_KINDS: Readonly<Record<string, string>> = {
  'Serverless::Function': 'Lambda::Function',
  'Serverless::SimpleTable': 'DynamoDB::Table',
  'DynamoDB::GlobalTable': 'DynamoDB::Table',
  'Serverless::StateMachine': 'StepFunctions::StateMachine',
};

/**
 * Adds the policies that a connector stands for.
 *
 * @param resources The plain resources, by logical ID.
 */
export function expandConnector(
  expansion: Expansion,
  id: string,
  properties: Fields,
  resources: ReadonlyMap<string, Declaration>,
): void {
  const source = endOf(fieldsOf(properties.Source), resources);
  const permissions = listOf(properties.Permissions).map(textOf);
  listOf(properties.Destination).forEach((written, index) => {
    const destination = endOf(fieldsOf(written), resources);
    const suffix = Array.isArray(properties.Destination) ? `Destination${index}` : '';
    const pair = `${source.kind} ${destination.kind}`;
    const grant = (grantee: ConnectorEnd, actions: Actions, resource: ConnectorEnd): void => {
      const granted = permissions.flatMap((permission) => own(actions, permission) ?? []);
      const PolicyDocument = identityPolicy(granted, resourcesOf(resource));
      expansion.add(`${id}Policy${suffix}`, 'AWS::IAM::ManagedPolicy', { Roles: [grantee.roleName], PolicyDocument });
    };

    const sourceGrants = own(SOURCE_ROLE_GRANTS, pair);
    const service = own(SERVICES, source.kind);
    if (sourceGrants) {
      grant(source, sourceGrants, destination);
    } else if (pair === 'SQS::Queue Lambda::Function') {
      grant(destination, CONSUMER_GRANTS, source);
    } else if (service && destination.kind === 'SQS::Queue') {
      const PolicyDocument = resourcePolicy(service, 'sqs:SendMessage', destination.arn, source.arn);
      expansion.add(`${id}QueuePolicy${suffix}`, 'AWS::SQS::QueuePolicy', {
        Queues: [destination.queueUrl],
        PolicyDocument,
      });
    } else if (service && destination.kind === 'Lambda::Function') {
      const permission = invokePermission(service, destination.arn, source.arn);
      expansion.add(`${id}WriteLambdaPermission${suffix}`, 'AWS::Lambda::Permission', permission);
    } else if (pair === 'Events::Rule SNS::Topic') {
      const PolicyDocument = resourcePolicy('events', 'sns:Publish', destination.arn, source.arn);
      expansion.add(`${id}TopicPolicy${suffix}`, 'AWS::SNS::TopicPolicy', {
        Topics: [destination.arn],
        PolicyDocument,
      });
    }
  });
}

/** The ARN of a connector's end, and of what it holds. */
function resourcesOf({ kind, arn }: ConnectorEnd): unknown {
  if (kind === 'StepFunctions::StateMachine') {
    const name = { 'Fn::Select': [6, { 'Fn::Split': [':', arn] }] };
    return [arn, { 'Fn::Sub': ['arn:${AWS::Partition}:states:*:*:execution:${name}:*', { name }] }];
  }
  const contents = own(CONTENTS, kind);
  return contents === undefined ? arn : [arn, { 'Fn::Join': ['', [arn, contents]] }];
}

function endOf(
  { Id, Type, Arn, QueueUrl, RoleName }: Fields,
  resources: ReadonlyMap<string, Declaration>,
): ConnectorEnd {
  const resource = resources.get(textOf(Id));
  const written = textOf(resource?.type ?? Type).replace(/^AWS::/, '');
  const kind = own(PLAIN_KINDS, written) ?? written;
  if (!resource) return { kind, arn: Arn, queueUrl: QueueUrl, roleName: RoleName };
  const { Role, RoleArn = Role } = writtenProperties(resource);
  return {
    kind,
    arn: Arn ?? getArn(resource.logicalId),
    queueUrl: QueueUrl ?? ref(resource.logicalId),
    roleName: RoleName ?? roleNameIn(RoleArn),
  };
}

/** An expression for the name of a role whose ARN is written as `!GetAtt Role.Arn`. */
function roleNameIn(arn: unknown): unknown {
  const [logicalId] = listOf(fieldsOf(arn)['Fn::GetAtt']);
  return typeof logicalId === 'string' ? ref(logicalId.split('.')[0]) : undefined;
}
