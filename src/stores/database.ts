import { promisify } from 'node:util';
import { checkTypes, checkValidations, create, DynaliteStore, OPERATIONS } from './dynalite';
import { AwsError } from '../aws/errors';
import { JsonObject } from '../common/json';

/** One dynalite, in memory. */
export class Database {
  private readonly store: DynaliteStore = create({ createTableMs: 0 });

  /** Rejects with DynamoDB's own `AwsError`. */
  public async call(action: string, given: JsonObject): Promise<JsonObject> {
    const [run, { types, custom }] = OPERATIONS[action];
    try {
      const input = checkTypes(given, types);
      checkValidations(input, types, custom, this.store);
      return await promisify(run)(this.store, input);
    } catch (error) {
      const { body } = error as { body?: { __type: string; message?: string; Message?: string } };
      throw body ? new AwsError(body.__type.replace(/.*#/, ''), body.message ?? body.Message ?? '') : error;
    }
  }

  /** The table is active at once. dynalite would wait for a timer, which in a test runs on the virtual clock. */
  public async createTable(definition: JsonObject): Promise<JsonObject> {
    const table = (await this.call('CreateTable', definition)).TableDescription as Record<string, unknown>;
    table.TableStatus = 'ACTIVE';
    for (const index of (table.GlobalSecondaryIndexes ?? []) as Record<string, unknown>[]) index.IndexStatus = 'ACTIVE';
    await promisify(this.store.tableDb.put)(String(table.TableName), table);
    return table;
  }
}
