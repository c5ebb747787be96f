import { Lease, Message } from './message';
import { isHeld } from './receive-order';
import { AwsError } from '../../aws/errors';

/** Ends every handle, so that none is the start of another. */
const END = '=';

/** What a receipt handle refers to: one receive of one message. */
export interface ReceiptReference extends Pick<Lease, 'key' | 'receives'> {
  /** Undefined where a handle names a message that is gone. */
  readonly message: Message | undefined;
}

/** Writes and reads one queue's receipt handles. A handle holds all that it means, so none needs to be stored. */
export class ReceiptHandles {
  private prefix: string;
  /** The messages that have a handle, by key. */
  private readonly messagesByKey = new Map<number, Message>();

  constructor(uuid: string) {
    this.prefix = `AQEB${uuid.replaceAll('-', '')}/`;
  }

  /** Accepts the handles that the queue's predecessor gave out. */
  public takeOver(previous: ReceiptHandles): void {
    this.prefix = previous.prefix;
  }

  public write({ key, receives, message }: Lease): string {
    if (isHeld(message)) this.messagesByKey.set(key, message);
    return `${this.prefix}${key}/${receives}${END}`;
  }

  public read(handle: string): ReceiptReference {
    const slash = handle.lastIndexOf('/');
    const key = Number(handle.slice(this.prefix.length, slash));
    const receives = Number(handle.slice(slash + 1, -END.length));
    if (handle.startsWith(this.prefix) && handle.endsWith(END) && key > 0 && receives > 0) {
      return { key, receives, message: this.messagesByKey.get(key) };
    }
    throw new AwsError('ReceiptHandleIsInvalid', `The input receipt handle "${handle}" is not a valid receipt handle.`);
  }

  public forget({ lease }: Message): void {
    if (lease && this.messagesByKey.size > 0) this.messagesByKey.delete(lease.key);
  }
}
