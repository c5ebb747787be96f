import { ActivityList } from './activity';
import { AlarmList } from './alarms';
import { printable } from '../../../common/text';
import { element, wrappingName } from '../../../pages/browser/dom';
import { address, linkTo } from '../address';
import { redrawFor, setAttribute } from '../controls/in-place';
import { LiveView, Snapshot } from '../live';

interface Tab {
  readonly name: string;
  readonly link: HTMLElement;
  readonly view: LiveView;
}

/** What is going on in the whole app. */
export class Home implements LiveView {
  readonly root: HTMLElement;
  private readonly tabs: Tab[] = [
    tab('', 'Activity', new ActivityList('Pages, alarms and failures appear here.', ({ kind }) => kind !== 'log')),
    tab(
      'logs',
      'Logs',
      new ActivityList('What handlers log under --handlers appears here.', ({ kind }) => kind === 'log'),
    ),
    tab('alarms', 'Alarms', new AlarmList()),
    tab('assumed', 'Assumed', assumptions()),
  ];

  constructor() {
    const links = this.tabs.map(({ link }) => link);
    const views = this.tabs.map(({ view }) => view.root);
    this.root = element('div', 'home', element('nav', { class: 'tabs', 'aria-label': 'Side panel' }, links), views);
  }

  public update(now: Snapshot): void {
    const current = this.tabs.find(({ name }) => name === address.current.tab) ?? this.tabs[0];
    for (const each of this.tabs) {
      setAttribute(each.link, 'aria-current', `${each === current}`);
      each.view.root.hidden = each !== current;
    }
    current.view.update(now);
  }
}

function tab(name: string, title: string, view: LiveView): Tab {
  return { name, link: linkTo({ tab: name }, '', title), view };
}

/** What the emulator could not take from the templates. */
function assumptions(): LiveView {
  const root = element('div');
  const draw = ({ notChecked }: Snapshot['state']): HTMLElement => {
    if (notChecked.length === 0) return element('p', 'empty', 'The emulator has had to assume nothing.');
    const rows = notChecked.map(({ resource, reason }) =>
      element('li', {}, element('strong', {}, wrappingName(resource)), element('p', 'muted', printable(reason))),
    );
    return element('ul', 'rows', rows);
  };
  return { root, update: ({ state }) => redrawFor(root, state.notChecked, () => draw(state)) };
}
