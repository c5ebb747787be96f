import { TracedMessage, MatcherContext, matcherResult } from './result';
import { plural } from '../../common/text';
import { MatcherResult } from '../api/matchers';
import { TestEmulation } from '../emulation/emulation';
import { routesToOutside } from '../emulation/outside-targets';
import { SESSION } from '../emulation/session';

export function toHaveLostMessages(this: MatcherContext, aws: unknown, count?: number): MatcherResult {
  if (!(aws instanceof TestEmulation)) {
    throw new TypeError('toHaveLostMessages is for an emulation: write expect(aws).not.toHaveLostMessages().');
  }
  const session = aws[SESSION];
  const { topology } = session;
  const losses = session.events.flatMap((event): TracedMessage[] => {
    if (event.type === 'dropped' || event.type === 'discarded') {
      return [{ body: event.content.body, origin: event.content.origin! }];
    }
    return event.type === 'expired' ? [event.message] : [];
  });
  return matcherResult(session, 'the stack', this, {
    pass: count === undefined ? losses.length > 0 : losses.length === count,
    expectation: `have lost ${count === undefined ? 'a message' : plural(count, 'message')}`,
    actual: `it has lost ${losses.length || 'none'}`,
    example: losses[0],
    restsOn: [
      ...topology.all('queue').map(({ arn }) => arn),
      ...topology.all('route').map(({ id }) => id),
      ...routesToOutside(topology).map(({ targetArn }) => targetArn),
    ],
  });
}
