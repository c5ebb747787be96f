import { ForwardTarget } from './forward-target';
import { LocalTables } from './local-tables';
import { InputError } from '../aws/errors';
import { Secret } from '../common/secret';
import { Simulation } from '../emulator/simulation';

export interface StoreOptions {
  /** The URL of a local emulator that answers the services that we do not. */
  readonly forward?: string;
  /** DynamoDB's calls go there too. */
  readonly forwardDynamoDb?: boolean;
}

export interface ParameterVersion {
  readonly type: string;
  readonly value: Secret;
  readonly version: number;
  readonly keyArn?: string;
}

export interface SecretVersion {
  readonly id: string;
  /** Base64, for a binary secret. */
  readonly value: Secret;
  readonly isBinary: boolean;
  readonly stages: readonly string[];
}

/** What handlers have written. It outlives an emulator if it is handed to the next, and it needs no closing. */
export class Stores {
  public readonly forward?: ForwardTarget;
  public readonly forwardsDynamoDb: boolean;
  public readonly tables = new LocalTables();
  /** By name, oldest first. A deleted parameter has no versions. */
  public readonly parameterVersions = new Map<string, readonly ParameterVersion[]>();
  public readonly secretVersions = new Map<string, readonly SecretVersion[]>();

  /** Throws `InputError`. */
  constructor({ forward, forwardDynamoDb = false }: StoreOptions = {}) {
    if (forwardDynamoDb && forward === undefined) {
      throw new InputError('DynamoDB cannot be forwarded without a URL. Give --forward URL, or forward in a test.');
    }
    this.forward = forward === undefined ? undefined : new ForwardTarget(forward);
    this.forwardsDynamoDb = forwardDynamoDb;
  }
}

const storesByEmulator = new WeakMap<Simulation, Stores>();

export function useStores(emulator: Simulation, stores: Stores): void {
  storesByEmulator.set(emulator, stores);
}

/** An emulator that was given no stores gets empty ones. */
export function storesOf(emulator: Simulation): Stores {
  if (!storesByEmulator.has(emulator)) useStores(emulator, new Stores());
  return storesByEmulator.get(emulator)!;
}
