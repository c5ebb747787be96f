import { QueueAddress } from './answers';
import { urlOf } from '../actions';
import { EmulatedQueue, Emulator } from '../emulator';

export function addressOf(queue: EmulatedQueue, { topology }: Emulator, endpoint: string): QueueAddress {
  const { label, declared, arn } = queue;
  return { label, logicalId: declared?.logicalId ?? null, url: urlOf(arn, topology, endpoint), arn };
}
