import { isJsonObject, JsonObject } from '../../common/json';
import { Table } from '../../topology/storage';
import { reportAssumption } from '../call-reports';
import { Context } from '../context';
import { arnForCaller, Need, UNTOLD_RESOURCE } from '../grants';
import { structure, structures, text } from '../input';

/** A transaction has no action of its own. Each of its items needs one. */
const TRANSACTION_ACTIONS = new Map([
  ['Get', 'GetItem'],
  ['Put', 'PutItem'],
  ['Update', 'UpdateItem'],
  ['Delete', 'DeleteItem'],
  ['ConditionCheck', 'ConditionCheckItem'],
]);
const PARTIQL_VERBS = ['Select', 'Insert', 'Update', 'Delete'];
/** The actions that read or write items, and so use the table's key. */
const ON_ITEMS = /Item$|^(Query|Scan|PartiQL)/;

/** A table may be named by its ARN. */
export function tableNameIn(written: string): string {
  return written.replace(/^arn:.*?:table\//, '');
}

export function declaredTable(written: string, { topology }: Context): Table | undefined {
  const name = tableNameIn(written);
  return topology.storage().tables.find((table) => table.name === name);
}

export function tableArn(written: string, context: Context): string {
  if (written.startsWith('arn:')) return written;
  return declaredTable(written, context)?.arn ?? arnForCaller('dynamodb', `table/${written}`, context);
}

/** The permissions that a call to DynamoDB needs. */
export function dynamoDbNeeds(operation: string, input: JsonObject, context: Context): Need[] {
  const needOn = (action: string, { TableName, ResourceArn, IndexName }: JsonObject): Need => {
    const table = text(TableName ?? ResourceArn, 'TableName');
    if (table === undefined) return { action: `dynamodb:${action}`, arn: UNTOLD_RESOURCE };
    const index = IndexName === undefined ? '' : `/index/${text(IndexName, 'IndexName')}`;
    return {
      action: `dynamodb:${action}`,
      arn: tableArn(table, context) + index,
      declared: declaredTable(table, context),
      keyActions: ON_ITEMS.test(action) ? ['kms:Decrypt'] : [],
    };
  };
  const needOfStatement = ({ Statement }: JsonObject): Need => {
    const statement = text(Statement, 'Statement')?.trimStart() ?? '';
    const verb = PARTIQL_VERBS.find((each) => statement.toUpperCase().startsWith(each.toUpperCase())) ?? 'Select';
    const [, quoted, bare, IndexName] =
      /\b(?:from|into|update)\s+(?:"([^"]+)"|(\w+))(?:\."?([\w.-]+))?/i.exec(statement) ?? [];
    return needOn(`PartiQL${verb}`, { TableName: quoted ?? bare, IndexName });
  };

  switch (operation) {
    case 'BatchGetItem':
    case 'BatchWriteItem':
      return Object.keys(structure(input.RequestItems, 'RequestItems') ?? {}).map((TableName) =>
        needOn(operation, { TableName }),
      );
    case 'TransactGetItems':
    case 'TransactWriteItems':
      return structures(input.TransactItems, 'TransactItems').flatMap((item) =>
        [...TRANSACTION_ACTIONS].flatMap(([kind, action]) =>
          isJsonObject(item[kind]) ? needOn(action, item[kind]) : [],
        ),
      );
    case 'ExecuteStatement':
      return [needOfStatement(input)];
    case 'BatchExecuteStatement':
    case 'ExecuteTransaction':
      return structures(input.Statements ?? input.TransactStatements, 'Statements').map(needOfStatement);
    case 'ListTables':
      return [needOn(operation, { TableName: '*' })];
    default:
      return [needOn(operation, input)];
  }
}

/** A handler's write would start the reader of the table's stream on AWS, and does not here. */
export function noteUnreadStreams(needs: readonly Need[], context: Context): void {
  if (context.caller.kind !== 'role') return;
  for (const { action, arn } of needs) {
    const table = /Put|Update|Delete|Write|Insert/.test(action) ? declaredTable(arn, context) : undefined;
    if (table?.streamIsRead) reportAssumption({ kind: 'stream-not-emulated', table: table.label }, context);
  }
}
