import { parsePolicy, Policy } from '../../aws/iam/policy';
import { describePlaceholders, Unknown } from '../../aws/unknown';
import { own } from '../values';

const READ_STREAMS = ['kinesis:Describe*', 'kinesis:Get*', 'kinesis:List*'];

/** What AWS's own policies allow on every resource, in the services whose calls we may deny. */
const ACTIONS: Readonly<Record<string, readonly string[]>> = {
  AdministratorAccess: ['*'],
  PowerUserAccess: [
    ...['sqs', 'sns', 'kms', 'ecs', 'events', 'ssm', 'secretsmanager', 'dynamodb', 'cloudwatch', 'lambda', 's3'],
    ...['athena', 'comprehend', 'firehose', 'kinesis', 'rekognition', 'ses', 'states', 'textract', 'translate'],
  ].map((service) => `${service}:*`),
  AmazonSQSFullAccess: ['sqs:*'],
  AmazonSQSReadOnlyAccess: [
    'sqs:GetQueueAttributes',
    'sqs:GetQueueUrl',
    'sqs:ListDeadLetterSourceQueues',
    'sqs:ListQueues',
    'sqs:ListMessageMoveTasks',
    'sqs:ListQueueTags',
  ],
  AWSLambdaSQSQueueExecutionRole: ['sqs:ReceiveMessage', 'sqs:DeleteMessage', 'sqs:GetQueueAttributes'],
  AmazonSNSFullAccess: ['sns:*'],
  CloudWatchFullAccess: ['sns:*', 'cloudwatch:*'],
  AWSIoTRuleActions: ['sns:Publish', 'sqs:SendMessage*', 'dynamodb:PutItem', 's3:PutObject', 'kinesis:PutRecord'],
  AmazonEventBridgeFullAccess: ['events:*'],
  CloudWatchEventsFullAccess: ['events:*'],
  CloudWatchFullAccessV2: ['cloudwatch:*'],
  CloudWatchAgentServerPolicy: ['cloudwatch:PutMetricData'],
  AmazonDynamoDBFullAccess: ['dynamodb:*'],
  AmazonDynamoDBFullAccess_v2: ['dynamodb:*'],
  AmazonDynamoDBReadOnlyAccess: ['*GetItem', 'Describe*', 'List*', 'Query', 'Scan', 'PartiQLSelect'].map(
    (action) => `dynamodb:${action}`,
  ),
  AWSLambdaDynamoDBExecutionRole: ['DescribeStream', 'GetRecords', 'GetShardIterator', 'ListStreams'].map(
    (action) => `dynamodb:${action}`,
  ),
  AmazonS3FullAccess: ['s3:*'],
  AmazonS3ReadOnlyAccess: ['s3:Get*', 's3:List*'],
  AWSLambdaExecute: ['s3:GetObject', 's3:PutObject'],
  AWSLambdaRole: ['lambda:InvokeFunction'],
  AWSLambda_FullAccess: ['lambda:*'],
  AmazonSSMFullAccess: ['ssm:*', 'cloudwatch:PutMetricData'],
  AmazonSSMReadOnlyAccess: ['ssm:Describe*', 'ssm:Get*', 'ssm:List*'],
  AmazonSSMManagedInstanceCore: ['ssm:GetParameter', 'ssm:GetParameters'],
  SecretsManagerReadWrite: ['secretsmanager:*'],
  AmazonKinesisFullAccess: ['kinesis:*'],
  AmazonKinesisReadOnlyAccess: READ_STREAMS,
  AWSLambdaKinesisExecutionRole: READ_STREAMS,
  AmazonSESFullAccess: ['ses:*'],
  AWSStepFunctionsFullAccess: ['states:*'],
  AWSStepFunctionsReadOnlyAccess: ['states:Describe*', 'states:List*', 'states:GetExecutionHistory'],
};

/** Common policies that allow nothing in those services. */
const UNRELATED = new RegExp(
  `^(${[
    'AWSLambda(Basic|VPCAccess|MSK)ExecutionRole',
    'AWSLambdaENIManagementAccess',
    'AWSXRay\\w+',
    'AWSXray\\w+',
    'CloudWatchLambdaInsightsExecutionRolePolicy',
    'CloudWatchLambdaApplicationSignalsExecutionRolePolicy',
    'CloudWatchLogs(Full|ReadOnly)Access',
    'AmazonSNSReadOnlyAccess',
    'AmazonECSTaskExecutionRolePolicy',
    'AmazonEC2ContainerRegistry\\w+',
    'AmazonEC2ContainerServiceforEC2Role',
    'AmazonAPIGatewayPushToCloudWatchLogs',
    'AmazonEventBridgeReadOnlyAccess',
  ].join('|')})$`,
);

/** The statements of a managed policy that is not in these templates. */
export function outsidePolicy(arn: string): Policy {
  const name = /^arn:[^:]*:iam::aws:policy\/(?:.*\/)?(.*)$/.exec(arn)?.[1] ?? '';
  const actions = own(ACTIONS, name);
  if (actions) return parsePolicy({ Statement: { Effect: 'Allow', Action: actions, Resource: '*' } });
  if (UNRELATED.test(name)) return [];
  return [
    new Unknown({ kind: 'outside', target: { type: 'managed policy', name: name || describePlaceholders(arn) } }),
  ];
}
