import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { Lambda } from '@aws-sdk/client-lambda';
import { SecretsManager } from '@aws-sdk/client-secrets-manager';
import { SSM } from '@aws-sdk/client-ssm';
import { App, Stack } from 'aws-cdk-lib';
import { AttributeType, Table, TableV2 } from 'aws-cdk-lib/aws-dynamodb';
import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { Key } from 'aws-cdk-lib/aws-kms';
import { Code, Function, Runtime } from 'aws-cdk-lib/aws-lambda';
import { Secret } from 'aws-cdk-lib/aws-secretsmanager';
import { StringParameter } from 'aws-cdk-lib/aws-ssm';
import { runAs } from './app';
import { emulate } from '../../src/testing';

const stack = new Stack(new App(), 'Shop');
const encryptionKey = new Key(stack, 'Key');
const partitionKey = { name: 'id', type: AttributeType.STRING };
const table = new Table(stack, 'Table', { partitionKey, encryptionKey });
const globalTable = new TableV2(stack, 'Global', { partitionKey });
const secret = new Secret(stack, 'Secret', { encryptionKey });
const parameter = new StringParameter(stack, 'Parameter', { stringValue: 'x' });
const named = new StringParameter(stack, 'Named', { parameterName: '/shop/named', stringValue: 'x' });
const code = { runtime: Runtime.NODEJS_20_X, handler: 'index.handler', code: Code.fromInline('-') };
const callee = new Function(stack, 'Callee', code);
const environment = {
  TABLE: table.tableName,
  GLOBAL: globalTable.tableName,
  SECRET: secret.secretName,
  PARAMETER: parameter.parameterName,
  CALLEE: callee.functionName,
};
const [granted, , keyless] = ['Granted', 'Bare', 'Keyless'].map(
  (id) => new Function(stack, id, { ...code, environment }),
);
table.grantWriteData(granted);
globalTable.grantWriteData(granted);
secret.grantRead(granted);
parameter.grantRead(granted);
named.grantRead(granted);
callee.grantInvoke(granted);
keyless.addToRolePolicy(new PolicyStatement({ actions: ['dynamodb:*', 'secretsmanager:*'], resources: ['*'] }));

const put = (TableName?: string) => new DynamoDB({}).putItem({ TableName, Item: { id: { S: '1' } } });
const CALLS: Record<string, () => unknown> = {
  table: () => put(process.env.TABLE),
  secret: () => new SecretsManager({}).getSecretValue({ SecretId: process.env.SECRET }),
  'global table': () => put(process.env.GLOBAL),
  parameter: () => new SSM({}).getParameter({ Name: process.env.PARAMETER }),
  'named parameter': () => new SSM({}).getParameter({ Name: '/shop/named' }),
  function: () => new Lambda({}).invoke({ FunctionName: process.env.CALLEE, InvocationType: 'DryRun' }),
};

test.each(Object.keys(CALLS))(
  "CDK's grant on a %s allows the call, and without it the call is denied",
  async (kind) => {
    const aws = emulate(stack);
    expect(await runAs(aws, 'Granted', CALLS[kind])).not.toHaveProperty('message');
    expect((await runAs(aws, 'Bare', CALLS[kind])).name).toBe('AccessDeniedException');
    expect(aws.notChecked).toEqual([]);
  },
);

test.each(['table', 'secret'])('a %s with a customer key needs a grant on the key too', async (kind) => {
  expect((await runAs(emulate(stack), 'Keyless', CALLS[kind])).message).toContain('perform: kms:Decrypt');
});
