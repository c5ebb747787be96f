/** What SAM's policy templates allow, as far as a queue or a handler's call here can depend on it. */
import { placeholder } from '../../aws/unknown';
import { Fields, fieldsOf, own } from '../values';

interface Grant {
  readonly service: string;
  /** Without the service, and separated by spaces. */
  readonly actions: string;
  /** For `Fn::Sub`, with the template's parameters as its variables. */
  readonly resources: readonly string[];
}

function grantOn(service: string, ...resources: string[]): (actions: string) => Grant {
  const place = service === 's3' ? ':' : '${AWS::Region}:${AWS::AccountId}';
  const arns = resources.map((resource) => `arn:\${AWS::Partition}:${service}:${place}:${resource}`);
  return (actions) => ({ service, actions, resources: arns });
}

function anywhere(service: string, actions: string): Grant {
  return { service, actions, resources: ['*'] };
}

const onQueue = grantOn('sqs', '${QueueName}');
const onKey = grantOn('kms', 'key/${KeyId}');
const onTable = grantOn('dynamodb', 'table/${TableName}');
const onTableAndIndexes = grantOn('dynamodb', 'table/${TableName}', 'table/${TableName}/index/*');
const onBucket = grantOn('s3', '${BucketName}', '${BucketName}/*');
const onStream = grantOn('kinesis', 'stream/${StreamName}');
const onDeliveryStream = grantOn('firehose', 'deliverystream/${DeliveryStreamName}');
const onStateMachine = grantOn('states', 'stateMachine:${StateMachineName}');

const READ_TABLE = 'GetItem Scan Query BatchGetItem DescribeTable';
const WRITE_TABLE = 'PutItem UpdateItem BatchWriteItem';
const READ_BUCKET = 'GetObject GetObjectVersion ListBucket GetBucketLocation GetLifecycleConfiguration';
const WRITE_BUCKET = 'PutObject PutObjectAcl PutLifecycleConfiguration';
const READ_PARAMETERS = 'GetParameter GetParameters GetParametersByPath';
const DESCRIBE_PARAMETERS = anywhere('ssm', 'DescribeParameters');

const TEMPLATES: Readonly<Record<string, readonly Grant[]>> = {
  SQSPollerPolicy: [
    onQueue(
      'ChangeMessageVisibility ChangeMessageVisibilityBatch DeleteMessage DeleteMessageBatch GetQueueAttributes ' +
        'ReceiveMessage',
    ),
  ],
  SQSSendMessagePolicy: [onQueue('SendMessage*')],
  SNSPublishMessagePolicy: [grantOn('sns', '${TopicName}')('Publish')],
  SNSCrudPolicy: [
    grantOn('sns', '${TopicName}*')('ListSubscriptionsByTopic CreateTopic SetTopicAttributes Subscribe Publish'),
  ],
  EventBridgePutEventsPolicy: [grantOn('events', 'event-bus/${EventBusName}')('PutEvents')],
  KMSDecryptPolicy: [onKey('Decrypt')],
  KMSEncryptPolicy: [onKey('Encrypt')],
  KMSEncryptPolicy_v2: [
    onKey(
      'Encrypt GenerateDataKey GenerateDataKeyWithoutPlaintext GenerateDataKeyPair GenerateDataKeyPairWithoutPlaintext',
    ),
  ],

  DynamoDBReadPolicy: [onTableAndIndexes(READ_TABLE)],
  DynamoDBWritePolicy: [onTableAndIndexes(WRITE_TABLE)],
  DynamoDBCrudPolicy: [onTableAndIndexes(`${READ_TABLE} ${WRITE_TABLE} DeleteItem ConditionCheckItem`)],
  DynamoDBReconfigurePolicy: [onTable('UpdateTable')],
  DynamoDBBackupFullAccessPolicy: [
    onTable('CreateBackup DescribeContinuousBackups'),
    grantOn('dynamodb', 'table/${TableName}/backup/*')('DeleteBackup DescribeBackup ListBackups'),
  ],
  DynamoDBRestoreFromBackupPolicy: [
    onTable(`${WRITE_TABLE} DeleteItem GetItem Query Scan`),
    grantOn('dynamodb', 'table/${TableName}/backup/*')('RestoreTableFromBackup'),
  ],
  DynamoDBStreamReadPolicy: [
    grantOn('dynamodb', 'table/${TableName}/stream/${StreamName}')('DescribeStream GetRecords GetShardIterator'),
    grantOn('dynamodb', 'table/${TableName}/stream/*')('ListStreams'),
  ],

  S3ReadPolicy: [onBucket(READ_BUCKET)],
  S3WritePolicy: [onBucket(WRITE_BUCKET)],
  S3CrudPolicy: [onBucket(`${READ_BUCKET} ${WRITE_BUCKET} DeleteObject`)],
  S3FullAccessPolicy: [onBucket(`${READ_BUCKET} ${WRITE_BUCKET} DeleteObject GetObjectAcl *Object*Tagging`)],

  SSMParameterReadPolicy: [DESCRIBE_PARAMETERS, grantOn('ssm', 'parameter/${ParameterName}')(READ_PARAMETERS)],
  SSMParameterWithSlashPrefixReadPolicy: [
    DESCRIBE_PARAMETERS,
    grantOn('ssm', 'parameter${ParameterName}')(READ_PARAMETERS),
  ],
  AWSSecretsManagerGetSecretValuePolicy: [
    { service: 'secretsmanager', actions: 'GetSecretValue', resources: ['${SecretArn}'] },
  ],
  AWSSecretsManagerRotationPolicy: [
    anywhere('secretsmanager', 'GetRandomPassword'),
    // It covers the secrets that the function rotates.
    undecided('secretsmanager', 'DescribeSecret GetSecretValue PutSecretValue UpdateSecretVersionStage'),
  ],
  LambdaInvokePolicy: [grantOn('lambda', 'function:${FunctionName}*')('InvokeFunction')],
  CloudWatchPutMetricPolicy: [anywhere('cloudwatch', 'PutMetricData')],
  CloudWatchDashboardPolicy: [anywhere('cloudwatch', 'GetDashboard ListDashboards PutDashboard ListMetrics')],
  CloudWatchDescribeAlarmHistoryPolicy: [anywhere('cloudwatch', 'DescribeAlarmHistory')],

  KinesisCrudPolicy: [
    onStream('*Stream *StreamRetentionPeriod DescribeStreamSummary GetShardIterator MergeShards SplitShard PutRecord*'),
  ],
  KinesisStreamReadPolicy: [
    anywhere('kinesis', 'ListStreams DescribeLimits'),
    onStream('DescribeStream DescribeStreamSummary GetRecords GetShardIterator'),
  ],
  FirehoseWritePolicy: [onDeliveryStream('PutRecord PutRecordBatch')],
  FirehoseCrudPolicy: [
    onDeliveryStream('CreateDeliveryStream DeleteDeliveryStream DescribeDeliveryStream PutRecord* UpdateDestination'),
  ],
  StepFunctionsExecutionPolicy: [onStateMachine('StartExecution')],
  StepFunctionsExecutionPolicy_v2: [onStateMachine('StartExecution StartSyncExecution')],
  StepFunctionsCallbackPolicy: [onStateMachine('SendTaskFailure SendTaskHeartbeat SendTaskSuccess')],
};

/** The other templates whose absence would make us deny a forwarded call. Each name starts with its service. */
const SERVICE_IN_NAME = /^(Athena|Comprehend|Ecs|Rekognition|SES|Textract)/;

/** A grant on resources that we do not know, so that a call is neither denied nor taken to be allowed. */
function undecided(service: string, actions: string): Grant {
  return { service, actions, resources: [placeholder('ResourceOfPolicyTemplate')] };
}

/** The policy document of a template with these parameters. Undefined for one that does not matter here. */
export function policyOfTemplate(name: string, parameters: unknown): Fields | undefined {
  const serviceInName = SERVICE_IN_NAME.exec(name)?.[1].toLowerCase();
  const grants = serviceInName ? [undecided(serviceInName, '*')] : own(TEMPLATES, name);
  const Statement = grants?.map(({ service, actions, resources }) => {
    const arns = resources.map((resource) => ({ 'Fn::Sub': [resource, fieldsOf(parameters)] }));
    const Action = actions.split(' ').map((action) => `${service}:${action}`);
    return { Effect: 'Allow', Action, Resource: arns.length === 1 ? arns[0] : arns };
  });
  return Statement && { Statement };
}
