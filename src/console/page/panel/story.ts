import { formatDuration } from '../../../common/duration';
import { printable } from '../../../common/text';
import type { StoryAnswer, StoryStepView } from '../../../control/answers';
import { element, section, setText, wrappingName } from '../../../pages/browser/dom';
import { get } from '../api';
import { LiveList, Row } from '../controls/in-place';
import { LiveView } from '../live';
import { capitalised, printableLines } from '../wording';

const TONES = new Map([
  ...['processed', 'deleted', 'delivered'].map((type) => [type, 'pass'] as const),
  ...['failed', 'completed', 'call-failed', 'throttled'].map((type) => [type, 'warning'] as const),
  ...['dead-lettered', 'diverted', 'dropped', 'discarded', 'expired'].map((type) => [type, 'fail'] as const),
]);

interface Step extends StoryStepView {
  readonly index: number;
  /** Seconds since the first step. */
  readonly after: number;
  /** It happened at another resource than the step before. */
  readonly isNewPlace: boolean;
}

/** What has happened to one message, on every hop, as it goes on. */
export class Story implements LiveView {
  readonly root: HTMLElement;
  private readonly body = element('pre', { class: 'body', hidden: 'hidden' });
  private readonly caveat = element('p', { class: 'muted', role: 'status' });
  private readonly list = new LiveList<Step>(
    'timeline story',
    ({ index, at, text }) => `${index} ${at} ${text}`,
    rowFor,
  );
  private isLoading = false;

  constructor(private readonly id: string) {
    const title = element('h2', { tabindex: '-1' }, 'The story of a message');
    const header = element('header', {}, title, element('code', 'muted', printable(id)), this.body);
    this.root = element('div', 'view', header, section('Steps', this.caveat, this.list.root));
  }

  public update(): void {
    if (this.isLoading) return;
    this.isLoading = true;
    get<StoryAnswer>('story', { id: this.id })
      .then((story) => this.show(story))
      .catch((error: Error) => setText(this.caveat, printable(error.message)))
      .finally(() => (this.isLoading = false));
  }

  private show({ complete, body, steps }: StoryAnswer): void {
    this.body.hidden = body === null;
    setText(this.body, printableLines(body ?? ''));
    const missing = 'Its first steps are missing: they came before this page was opened, or too long ago.';
    const nowhere = steps.length === 0 ? 'It went nowhere. For an event, that means that no rule matched it.' : '';
    setText(this.caveat, complete ? nowhere : missing);
    this.list.show(
      steps.map((step, index) => ({
        ...step,
        index,
        after: step.at - steps[0].at,
        isNewPlace: step.resource !== steps[index - 1]?.resource,
      })),
    );
  }
}

function rowFor({ type, resource, detail, after, isNewPlace }: Step): Row<Step> {
  const text = element(type === 'logged' ? 'pre' : 'p', {}, capitalised(printableLines(detail)));
  const place = isNewPlace && resource !== null && element('strong', {}, wrappingName(resource));
  const time = element('time', {}, `+${formatDuration(after)}`);
  const root = element(
    'li',
    TONES.get(type) ?? 'skipped',
    element('div', 'line', element('div', {}, place, text), time),
  );
  return { root };
}
