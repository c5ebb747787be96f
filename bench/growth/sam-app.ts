import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { arn, ref, resource } from '../support/cloudformation';

const IDLE_HANDLER = 'exports.handler = async () => {};';

export const STORING_HANDLER = `
  const { DynamoDB } = require('@aws-sdk/client-dynamodb');
  const dynamo = new DynamoDB({});
  exports.handler = async ({ Records }) => {
    for (const { messageId } of Records) {
      await dynamo.putItem({ TableName: process.env.TABLE, Item: { id: { S: messageId } } });
    }
  };`;

/** Writes an app with a table, and with queues that are named `Jobs0` and up. Each feeds a function of its own. */
export function writeSamApp(folder: string, { functions = 1, handler = IDLE_HANDLER, visibility = 120 } = {}): void {
  const consumers = Array.from({ length: functions }, (_, index) => ({
    [`Jobs${index}`]: resource('SQS::Queue', { VisibilityTimeout: visibility }),
    [`Work${index}`]: resource('Serverless::Function', {
      Runtime: 'nodejs20.x',
      Handler: 'index.handler',
      CodeUri: '.',
      Timeout: 20,
      Environment: { Variables: { TABLE: ref('Done') } },
      Policies: [{ DynamoDBCrudPolicy: { TableName: ref('Done') } }],
      Events: { Jobs: { Type: 'SQS', Properties: { Queue: arn(`Jobs${index}`), BatchSize: 10 } } },
    }),
  }));
  const Resources = Object.assign({ Done: resource('Serverless::SimpleTable') }, ...consumers);
  writeFileSync(join(folder, 'template.json'), JSON.stringify({ Transform: 'AWS::Serverless-2016-10-31', Resources }));
  writeFileSync(join(folder, 'index.js'), handler);
}

/** Lets the handlers import the AWS SDK. */
export function linkLibraries(folder: string): void {
  symlinkSync(join(__dirname, '..', '..', 'node_modules'), join(folder, 'node_modules'));
}
