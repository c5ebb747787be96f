import type { Database } from './database';
import { JsonObject } from '../common/json';

type Page = { readonly Items: readonly JsonObject[]; readonly LastEvaluatedKey?: JsonObject };

interface LocalTable {
  readonly database: Database;
  readonly definition: JsonObject;
}

/** DynamoDB's tables in this process. Each has a dynalite of its own, so that one can be replaced or dropped whole. */
export class LocalTables {
  private readonly tables = new Map<string, LocalTable>();
  private lastTurn: Promise<unknown> = Promise.resolve();

  public get names(): string[] {
    return [...this.tables.keys()];
  }

  /** Runs work after all that came before it, so that each call is atomic and a run can be repeated. */
  public inTurn<T>(work: () => Promise<T>): Promise<T> {
    const turn = this.lastTurn.then(work);
    this.lastTurn = turn.catch(() => {});
    return turn;
  }

  public find(name: string): Database | undefined {
    return this.tables.get(name)?.database;
  }

  /** The table as it is defined now. If its definition has changed, it keeps its items unless its keys changed too. */
  public async open(definition: JsonObject): Promise<Database> {
    const name = String(definition.TableName);
    const old = this.tables.get(name);
    if (old && (old.definition === definition || isSame(old.definition, definition))) return old.database;

    // eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded only when DynamoDB is called
    const database = new (require('./database') as typeof import('./database')).Database();
    await database.createTable(JSON.parse(JSON.stringify(definition)));
    if (old && isSame(old.definition.KeySchema, definition.KeySchema)) await copyItems(name, old.database, database);
    this.tables.set(name, { database, definition });
    return database;
  }

  public drop(name: string): void {
    this.tables.delete(name);
  }
}

function isSame(first: unknown, second: unknown): boolean {
  return JSON.stringify(first) === JSON.stringify(second);
}

/** An item whose attributes do not fit the types of the new keys is left behind. */
async function copyItems(TableName: string, from: Database, to: Database): Promise<void> {
  let ExclusiveStartKey: JsonObject | undefined;
  do {
    const page = (await from.call('Scan', { TableName, ExclusiveStartKey })) as Page;
    await Promise.allSettled(page.Items.map((Item) => to.call('PutItem', { TableName, Item })));
    ExclusiveStartKey = page.LastEvaluatedKey;
  } while (ExclusiveStartKey);
}
