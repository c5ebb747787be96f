/** DynamoDB on dynalite. This adds the templates' tables, the role, and the old item of a failed condition. */
import { declaredTable, dynamoDbNeeds, noteUnreadStreams, tableArn, tableNameIn } from './needs';
import { AwsError } from '../../aws/errors';
import { JsonObject } from '../../common/json';
import type { Database } from '../../stores/database';
import { storesOf } from '../../stores/stores';
import { Actions, ApiAction, Context } from '../context';
import { requireGrant } from '../grants';
import { requiredText, structure, structures } from '../input';
import { needsForwarding } from '../not-emulated';

type Operation = (input: JsonObject, context: Context, name: string) => Promise<object>;

const MAX_BATCH = { BatchGetItem: 100, BatchWriteItem: 25 };

const OPERATIONS: Readonly<Record<string, Operation>> = {
  GetItem: onOneTable,
  Query: onOneTable,
  Scan: onOneTable,
  PutItem: writeItem,
  UpdateItem: writeItem,
  DeleteItem: writeItem,
  BatchGetItem: onEachTable,
  BatchWriteItem: onEachTable,
  DescribeTable: async (input, context) => ({ Table: await describeTable(input, context) }),

  async DescribeTimeToLive(input, context) {
    await describeTable(input, context);
    const AttributeName = declaredTable(nameIn(input), context)?.timeToLiveAttribute;
    return { TimeToLiveDescription: { TimeToLiveStatus: AttributeName ? 'ENABLED' : 'DISABLED', AttributeName } };
  },

  async ListTables(input, { world, topology }) {
    const declared = topology.storage().tables.map(({ name }) => name);
    const all = [...new Set([...declared, ...storesOf(world).tables.names])].sort();
    const rest = all.filter((name) => name > String(input.ExclusiveStartTableName ?? ''));
    const TableNames = rest.slice(0, Number(input.Limit ?? 100));
    return { TableNames, LastEvaluatedTableName: TableNames.length < rest.length ? TableNames.at(-1) : undefined };
  },

  async CreateTable(input, context) {
    const name = nameIn(input);
    const { tables } = storesOf(context.world);
    if (declaredTable(name, context) ?? tables.find(name)) {
      throw new AwsError('ResourceInUseException', `Table already exists: ${name}`);
    }
    await tables.open(input);
    return { TableDescription: await describeTable(input, context) };
  },

  async DeleteTable(input, context) {
    if (declaredTable(nameIn(input), context)) throw needsForwarding('Deleting a table of the templates', 'dynamodb');
    const table = await describeTable(input, context);
    storesOf(context.world).tables.drop(nameIn(input));
    return { TableDescription: { ...table, TableStatus: 'DELETING' } };
  },
};

export const dynamoDbActions: Actions = Object.fromEntries(Object.keys(OPERATIONS).map((name) => [name, action(name)]));

function action(name: string): ApiAction {
  return (input, context) => {
    const needs = dynamoDbNeeds(name, input, context);
    for (const need of needs) requireGrant(need, context);
    noteUnreadStreams(needs, context);
    return storesOf(context.world).tables.inTurn(() => OPERATIONS[name](input, context, name));
  };
}

function nameIn(input: JsonObject): string {
  return tableNameIn(requiredText(input.TableName, 'TableName'));
}

async function openTable(name: string, context: Context): Promise<Database> {
  const { tables } = storesOf(context.world);
  const declared = declaredTable(name, context);
  if (declared) {
    return tables.open(declared.definition).catch((error) => {
      const what = `The table ${declared.label}, which dynalite cannot create (${error.message}),`;
      throw error instanceof AwsError ? needsForwarding(what, 'dynamodb') : error;
    });
  }
  const created = tables.find(name);
  if (created) return created;
  const advice = `The table ${name} is not in these templates. Add the stack that has it, or call CreateTable.`;
  throw new AwsError('ResourceNotFoundException', `Requested resource not found. ${advice}`);
}

async function onOneTable(input: JsonObject, context: Context, operation: string): Promise<JsonObject> {
  const TableName = nameIn(input);
  return (await openTable(TableName, context)).call(operation, { ...input, TableName });
}

async function describeTable(input: JsonObject, context: Context): Promise<JsonObject> {
  const { Table } = await onOneTable(input, context, 'DescribeTable');
  return { ...(Table as JsonObject), TableArn: tableArn(nameIn(input), context) };
}

/** dynalite ignores `ReturnValuesOnConditionCheckFailure`, on which idempotency libraries rely. */
async function writeItem(input: JsonObject, context: Context, operation: string): Promise<object> {
  try {
    return await onOneTable(input, context, operation);
  } catch (error) {
    const isFailedCondition = error instanceof AwsError && error.code === 'ConditionalCheckFailedException';
    if (!isFailedCondition || input.ReturnValuesOnConditionCheckFailure !== 'ALL_OLD') throw error;
    const { KeySchema } = await describeTable(input, context);
    const attributes = (input.Key ?? input.Item) as JsonObject;
    const keyNames = structures(KeySchema, 'KeySchema').map(({ AttributeName }) => String(AttributeName));
    const Key = Object.fromEntries(keyNames.map((name) => [name, attributes[name]]));
    const { Item } = await onOneTable({ TableName: input.TableName, Key }, context, 'GetItem');
    throw new AwsError(error.code, error.message, { Item });
  }
}

/** A batch goes to each of its tables in turn, and their answers are merged. */
async function onEachTable(input: JsonObject, context: Context, operation: string): Promise<object> {
  const requests = Object.entries(structure(input.RequestItems, 'RequestItems') ?? {});
  const items = requests.flatMap(([, request]) => (request as JsonObject | null)?.Keys ?? request);
  if (items.length === 0 || items.length > MAX_BATCH[operation as keyof typeof MAX_BATCH]) {
    const problem = items.length === 0 ? 'No items' : 'Too many items';
    throw new AwsError('ValidationException', `${problem} requested for the ${operation} call`);
  }
  const databases: Database[] = [];
  for (const [table] of requests) databases.push(await openTable(tableNameIn(table), context));

  const merged: Record<string, object> = {};
  for (const [index, [table, request]] of requests.entries()) {
    const name = tableNameIn(table);
    const output = await databases[index].call(operation, { ...input, RequestItems: { [name]: request } });
    for (const [field, value] of Object.entries(output)) {
      const ofTable = (value as JsonObject)[name];
      merged[field] = Array.isArray(value)
        ? [...((merged[field] ?? []) as unknown[]), ...value]
        : { ...merged[field], [table]: ofTable };
    }
  }
  return merged;
}
