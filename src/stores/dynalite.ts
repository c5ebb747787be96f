/**
 * dynalite without its HTTP server, which finds its actions in a way that cannot be bundled. This file becomes a bundle
 * of its own, so it may import only types of ours.
 */
/* eslint-disable @typescript-eslint/no-require-imports */
import type { JsonObject } from '../common/json';

type Callback = (error: unknown, output: JsonObject) => void;

export interface DynaliteStore {
  readonly tableDb: { put(name: string, table: JsonObject, done: (error: unknown) => void): void };
}

interface Validation {
  readonly types: unknown;
  readonly custom: unknown;
}

type Operation = readonly [
  run: (store: DynaliteStore, input: JsonObject, done: Callback) => void,
  validation: Validation,
];

export const { create } = require('dynalite/db');
export const { checkTypes, checkValidations } = require('dynalite/validations');

export const OPERATIONS: Readonly<Record<string, Operation>> = {
  BatchGetItem: [require('dynalite/actions/batchGetItem'), require('dynalite/validations/batchGetItem')],
  BatchWriteItem: [require('dynalite/actions/batchWriteItem'), require('dynalite/validations/batchWriteItem')],
  CreateTable: [require('dynalite/actions/createTable'), require('dynalite/validations/createTable')],
  DeleteItem: [require('dynalite/actions/deleteItem'), require('dynalite/validations/deleteItem')],
  DescribeTable: [require('dynalite/actions/describeTable'), require('dynalite/validations/describeTable')],
  GetItem: [require('dynalite/actions/getItem'), require('dynalite/validations/getItem')],
  PutItem: [require('dynalite/actions/putItem'), require('dynalite/validations/putItem')],
  Query: [require('dynalite/actions/query'), require('dynalite/validations/query')],
  Scan: [require('dynalite/actions/scan'), require('dynalite/validations/scan')],
  UpdateItem: [require('dynalite/actions/updateItem'), require('dynalite/validations/updateItem')],
};
