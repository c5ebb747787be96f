import { emulate, EmulateOptions } from '../../src/testing';

export const allow = (Action: string | string[], Resource: unknown = '*') => ({
  Statement: [{ Effect: 'Allow', Action, Resource }],
});

export const samFunction = (Properties: object = {}, rest: object = {}) => ({
  Type: 'AWS::Serverless::Function',
  Properties: { Runtime: 'nodejs22.x', Handler: 'index.handler', InlineCode: '-', ...Properties },
  ...rest,
});

export interface AppParts extends EmulateOptions {
  policies?: unknown[];
  resources?: object;
  variables?: object;
  connectors?: object;
  templateParameters?: object;
  /** The path of the settings file. */
  settings?: string;
}

/** A SAM template in which the function Work reads the queue Jobs. */
export function templateOf({ policies, resources, variables, connectors, templateParameters }: AppParts) {
  const Events = { Jobs: { Type: 'SQS', Properties: { Queue: { 'Fn::GetAtt': ['Jobs', 'Arn'] } } } };
  return {
    Transform: 'AWS::Serverless-2016-10-31',
    Parameters: templateParameters,
    Resources: {
      Jobs: { Type: 'AWS::SQS::Queue' },
      Work: samFunction(
        { Events, Policies: policies, Environment: { Variables: variables } },
        { Connectors: connectors },
      ),
      ...resources,
    },
  };
}

export function app(parts: AppParts) {
  const { settings: configFile = false, forward, forwardDynamoDb } = parts;
  const aws = emulate(JSON.parse(JSON.stringify(templateOf(parts))), { configFile, forward, forwardDynamoDb });
  return { aws, asWork: <T>(code: () => T) => runAs(aws, 'Work', code) };
}

/** Runs the code as the function's handler, and gives what it returned or threw. */
export async function runAs(aws: ReturnType<typeof emulate>, name: string, code: () => unknown): Promise<any> {
  let result: unknown;
  aws.function(name).handle(async () => {
    result = await Promise.resolve()
      .then(code)
      .catch((error) => error);
  });
  await aws.function(name).invoke();
  return result;
}

export const ORDERS_TABLE = {
  Type: 'AWS::DynamoDB::Table',
  Properties: {
    TableName: 'orders',
    AttributeDefinitions: ['id', 'customer'].map((AttributeName) => ({ AttributeName, AttributeType: 'S' })),
    KeySchema: [{ AttributeName: 'id', KeyType: 'HASH' }],
    ProvisionedThroughput: { ReadCapacityUnits: '5', WriteCapacityUnits: '5' },
    TimeToLiveSpecification: { AttributeName: 'expires', Enabled: 'true' },
    GlobalSecondaryIndexes: [
      {
        IndexName: 'byCustomer',
        KeySchema: [{ AttributeName: 'customer', KeyType: 'HASH' }],
        Projection: { ProjectionType: 'ALL' },
      },
    ],
  },
};
