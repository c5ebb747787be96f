import type { AlarmStatus } from '../../../control/answers';
import { element, wrappingName } from '../../../pages/browser/dom';
import { nodeLink } from '../address';
import { LiveList, redrawFor, Row, setAttribute } from '../controls/in-place';
import { LiveView, Snapshot } from '../live';

const STATES: Readonly<Record<string, readonly [tone: string, word: string]>> = {
  ALARM: ['fail', 'ALARM'],
  OK: ['pass', 'OK'],
  INSUFFICIENT_DATA: ['skipped', 'No data'],
};

/** Every alarm, composite ones included. Those that fire come first. */
export class AlarmList implements LiveView {
  readonly root: HTMLElement;
  private readonly placeholder = element('p', 'empty', 'The app has no alarm.');
  private readonly list = new LiveList<AlarmStatus>(
    'rows',
    ({ arn }) => arn,
    (alarm) => this.rowFor(alarm),
  );
  private now!: Snapshot;

  constructor() {
    this.root = element('div', {}, this.placeholder, this.list.root);
  }

  public update(now: Snapshot): void {
    this.now = now;
    const { alarms } = now.state;
    this.placeholder.hidden = alarms.length > 0;
    this.list.show([...new Set([...now.firing, ...alarms])]);
  }

  private rowFor({ arn, label, onlyScales }: AlarmStatus): Row<AlarmStatus> {
    const home = this.now.map.homeOfAlarm(arn);
    const pill = element('span');
    const update = ({ state }: AlarmStatus): void => {
      const [tone, word] = STATES[state];
      setAttribute(pill, 'class', `pill ${onlyScales ? 'skipped' : tone}`);
      redrawFor(pill, state, () => [element('span', 'mark'), word]);
    };
    const name = home ? nodeLink(home.id, wrappingName(label)) : wrappingName(label);
    return { root: element('li', 'line', name, pill), update };
  }
}
