import { isKnown, Unknown, Value } from '../../aws/unknown';
import { Account } from '../account';

/** A name or an ARN, and perhaps a version. */
const SELECTOR = /^(.+?)(?::(\d+))?$/;
/** How many versions to go back, in search of the one that was deployed. */
const MOST_VERSIONS = 10;
/** A stack's times may be cut to whole seconds. */
const ROUNDING_MS = 1000;

/**
 * The value of an SSM parameter that is plain text. Decryption is never asked for.
 *
 * @param asOf Gives the version that a deployment at this time got, unless the selector names one.
 */
export async function readSsmValue(
  account: Account,
  selector: string,
  region: string,
  asOf?: Date,
): Promise<Value<string>> {
  const [, name, pinnedVersion] = SELECTOR.exec(selector) ?? [];
  const subject = `the SSM parameter ${name}`;
  const changed = new Unknown({ kind: 'changed-since-deploy', subject });
  let wanted = selector;
  for (let step = 0; step < MOST_VERSIONS; step++) {
    const reply = await account.read('GetParameter', { name: subject, region }, { Name: wanted });
    if (!isKnown(reply)) return step === 0 ? reply : changed;
    const { Type, Value: value, Version = 1, LastModifiedDate } = reply.Parameter ?? {};
    const isPlain = Type === 'String' || Type === 'StringList';
    if (!isPlain || value === undefined) return new Unknown({ kind: 'may-be-secret', subject });
    const isLater = asOf && LastModifiedDate && LastModifiedDate.getTime() > asOf.getTime() + ROUNDING_MS;
    if (!isLater || pinnedVersion !== undefined) return value;
    if (Version === 1) break;
    wanted = `${name}:${Version - 1}`;
  }
  return changed;
}
