import { storesOf } from './stores';
import { AwsError, InputError } from '../aws/errors';
import { Emulator } from '../emulator/emulator';

/** Creates the templates' buckets in the forward target, and their tables if those are forwarded. */
export async function createForwardedStorage(emulator: Emulator): Promise<void> {
  const { forward, forwardsDynamoDb } = storesOf(emulator);
  if (!forward) return;
  const { buckets, tables } = emulator.topology.storage();
  // One that the target refuses fails only the calls that need it.
  await Promise.allSettled([
    ...buckets.map((bucket) => forward.createBucket(bucket)),
    ...(forwardsDynamoDb ? tables.map((table) => forward.createTable(table)) : []),
  ]);
}

/** Does that before any call, for a command. Throws `InputError` if nothing answers at the target. */
export async function prepareForward(emulator: Emulator): Promise<void> {
  try {
    await storesOf(emulator).forward?.send({ method: 'GET', url: '/', headers: {}, body: '' }, 's3', 'us-east-1');
  } catch (error) {
    throw error instanceof AwsError ? new InputError(error.message) : error;
  }
  await createForwardedStorage(emulator);
}
