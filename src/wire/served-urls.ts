import { withQueueUrlsAt } from '../actions';
import { PublicUrls } from '../emulator/public-urls';
import { Topology } from '../topology';

/** Points every URL at the server, so that a client which follows one does not reach AWS. */
export function servedUrls(endpoint: () => string, topology: Topology): PublicUrls {
  return {
    snsOrigin: endpoint,
    withQueueUrls: (text) => withQueueUrlsAt(endpoint(), text, topology),
  };
}
