import { AIMED_AT_HEADER, CALLER_HEADER } from './bootstrap/messages';
import { isLoopback } from '../aws/hosts';
import { ApiRequest } from '../aws/http';
import { hostOfUrl } from '../common/sockets';
import { MESSAGING_SERVICES } from '../emulator/services';
import { scopeOf } from '../wire/http';

/**
 * A call as the SDK made it, before a bootstrap sent it to us. As in the test's own process, one that was aimed at
 * another local endpoint is passed on to that, unless it is for a messaging service.
 *
 * @param servedAt Where the emulator is served, if it is. A URL in a message may lead there.
 */
export function asAimed(request: ApiRequest, servedAt: string | undefined): ApiRequest {
  const { [AIMED_AT_HEADER]: aimedAt, [CALLER_HEADER]: _caller, ...headers } = request.headers;
  if (typeof aimedAt !== 'string' || !URL.canParse(aimedAt)) return request;
  const target = new URL(aimedAt);
  const { host, origin, port } = target;
  const isServed = servedAt !== undefined && port === new URL(servedAt).port;
  const isOwn = isLoopback(hostOfUrl(target)) && !isServed;
  const isPassedOn = isOwn && !MESSAGING_SERVICES.includes(scopeOf(request)?.service ?? '');
  return { ...request, headers: { ...headers, host }, ownEndpoint: isPassedOn ? origin : undefined };
}
