import { linkTo } from './address';
import { post, Refusal } from './api';
import { Choice, confirmed } from './controls/inputs';
import { Outcome } from './controls/outcome';
import { LiveView, Snapshot } from './live';
import { formatAge } from './wording';
import { formatCount } from '../../common/text';
import { button, element, setText } from '../../pages/browser/dom';
import { themeSwitch } from '../../pages/browser/theme';

const SPEEDS = [
  [0, 'Pause'],
  [1, '1×'],
  [60, '60×'],
] as const;
const SKIPS = ['1 min', '15 min', '1 h'];

/** The emulator's clock with its controls, and whether the server answers. */
export class TopBar implements LiveView {
  readonly root: HTMLElement;
  private readonly outcome = new Outcome();
  private readonly time = element('b');
  private readonly elapsed = element('span', 'muted');
  private readonly firing = linkTo({ tab: 'alarms', node: undefined, message: undefined }, 'pill fail firing');
  private readonly connection = element('p', { class: 'connection', role: 'alert' });
  private readonly speed = new Choice<number>('Speed of the clock', SPEEDS, (speed) => this.call('speed', { speed }));

  constructor() {
    this.firing.hidden = true;
    const skips = SKIPS.map((by) => button(`+${by}`, () => this.call('advance', { by })));
    this.root = element(
      'header',
      'top-bar',
      element('h1', {}, 'Console'),
      this.firing,
      element('p', 'clock', this.time, this.elapsed),
      this.speed.root,
      element('div', { class: 'segments', role: 'group', 'aria-label': 'Skip ahead' }, skips),
      button('Reset', () => void this.reset(), { class: 'reset' }),
      themeSwitch(),
      this.outcome.root,
      this.connection,
    );
  }

  public update(now: Snapshot): void {
    const { elapsed, speed } = now.state;
    const hasButton = SPEEDS.some(([each]) => each === speed);
    setText(this.time, `${now.timeOfDay(elapsed)} UTC`);
    setText(this.elapsed, `Up ${formatAge(elapsed)}${hasButton ? '' : `, at ${formatCount(speed)}×`}`);
    setText(this.firing, `${formatCount(now.firing.length)} firing`);
    this.firing.hidden = now.firing.length === 0;
    setText(this.connection, '');
    this.speed.show(speed);
  }

  public showFailure(error: Error): void {
    const lacksToken = error instanceof Refusal && [401, 403].includes(error.status);
    const advice = lacksToken
      ? 'This page lacks the token. Open the address that serve printed.'
      : `${error.message} This page keeps trying, and shows what it last knew.`;
    setText(this.connection, advice);
  }

  private call(name: string, fields?: object): void {
    void this.outcome.run(async () => void (await post(name, fields)));
  }

  private async reset(): Promise<void> {
    const consequence = 'Every message is deleted, traffic stops, consumers go back to normal and the clock restarts.';
    if (await confirmed('Reset the app?', consequence, 'Reset')) this.call('reset');
  }
}
