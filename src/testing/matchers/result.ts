import { printable, truncated } from '../../common/text';
import { Message } from '../../emulator';
import { timelineOf } from '../../emulator/narration';
import { factLines } from '../../report/facts';
import { listFacts } from '../../topology/facts';
import { NotChecked } from '../api/emulation';
import { MatcherResult } from '../api/matchers';
import { Session } from '../emulation/session';

const BODY_SHOWN = 80;
const TIMELINE_SHOWN = 30;
const HOW_TO_GO_ON =
  'Supply what is missing, for instance through the parameters option, ' +
  'or accept it with emulate(…, { allowNotChecked: true }).';

/** What the matchers use of the test runner's `this`. */
export interface MatcherContext {
  readonly isNot?: boolean;
  equals(actual: unknown, expected: unknown): boolean;
}

/** Enough of a message to tell its story. */
export type TracedMessage = Pick<Message, 'body' | 'origin'>;

/** What a matcher expected and what it found. */
export interface Comparison {
  readonly pass: boolean;
  /** Follows "Expected X to" and "Expected X not to". */
  readonly expectation: string;
  /** Follows "but". */
  readonly actual: string;
  /** The message whose story best explains the result. Without one, the timeline is shown. */
  readonly example?: TracedMessage;
  /** The ARNs, ids and labels of what the result rests on. */
  readonly restsOn: readonly string[];
  /** Something else that could change the result, which the emulation left out. */
  readonly untested?: NotChecked;
  readonly hints?: readonly string[];
}

/** A result that rests on something that was not checked is no pass, with or without `not`. */
export function matcherResult(
  session: Session,
  label: string,
  { isNot = false }: MatcherContext,
  { pass, expectation, actual, example, restsOn, untested, hints = [] }: Comparison,
): MatcherResult {
  if (session.unfinishedAdvances > 0) throw new Error('The clock is still advancing. Put await before aws.advance(…).');
  const notChecked = [...session.notChecked(restsOn), ...(untested ? [untested] : [])];
  const notCheckedList = notChecked.map(({ resource, reason }) => printable(`- ${resource}: ${reason}`)).join('\n');
  const expected = printable(`Expected ${label} ${isNot ? 'not ' : ''}to ${expectation}`);

  const assertionHolds = pass !== isNot;
  if (assertionHolds && notChecked.length > 0 && !session.options.allowNotChecked) {
    const heading = `${expected}. That held, but it rests on what was not checked:`;
    throw new Error([heading, notCheckedList, HOW_TO_GO_ON].join('\n'));
  }

  const message = (): string =>
    [
      `${expected}, but ${printable(actual)}.`,
      ...hints.map(printable),
      example ? storySection(session, example) : timelineSection(session),
      ...factLines(listFacts(session.topology.facts)),
      ...(notChecked.length > 0 ? [`Not checked:\n${notCheckedList}`] : []),
    ].join('\n\n');
  return { pass, message };
}

export function shortBody(body: string): string {
  return printable(truncated(body, BODY_SHOWN));
}

function storySection(session: Session, { body, origin }: TracedMessage): string {
  const heading = `The story of ${shortBody(body)} (seed ${session.options.seed ?? 1}):`;
  return section(heading, session.story(origin).split('\n'));
}

function timelineSection({ events, emulator }: Session): string {
  const lines = timelineOf(events, emulator);
  if (lines.length === 0) return 'Nothing has happened yet.';
  const rest = lines.length > TIMELINE_SHOWN ? ['… see aws.timeline() for the rest'] : [];
  return section('Timeline:', [...lines.slice(0, TIMELINE_SHOWN), ...rest]);
}

function section(heading: string, lines: readonly string[]): string {
  return [heading, ...lines].join('\n  ');
}
