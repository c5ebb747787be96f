import { currentAddress, linkTo } from './address';
import { Charts } from './charts';
import { button, element, fill } from '../../../../pages/browser/dom';
import { overview } from './overview';
import { queueView } from './queue';
import { Sidebar } from './sidebar';
import { PageData } from '../data';

const data: PageData = JSON.parse(document.getElementById('data')?.textContent ?? '');
const prefersDark = matchMedia('(prefers-color-scheme: dark)');
const charts = new Charts();
const main = element('main');
const sidebar = new Sidebar(data, () => {
  if (currentAddress().queue === undefined) draw();
});

function draw(): void {
  const address = currentAddress();
  const queue = data.queues.find(({ id }) => id === address.queue);
  charts.clear();
  fill(main, queue ? queueView(data, queue, address.drill, charts) : overview(data, sidebar.matching()));
  sidebar.followAddress();
}

/** Moves the focus to what was asked for, unless the reader is walking the list of queues. */
function navigate(): void {
  draw();
  const drill = [...main.querySelectorAll('article')].find((card) => card.dataset.drill === currentAddress().drill);
  scrollTo(0, 0);
  drill?.querySelector('.columns')?.scrollIntoView({ block: 'nearest' });
  if (!sidebar.root.contains(document.activeElement)) {
    (drill ?? main.querySelector('h2'))?.focus({ preventScroll: true });
  }
}

function switchTheme(): void {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === 'dark' : prefersDark.matches;
  style.colorScheme = dark ? 'light' : 'dark';
  charts.redraw();
}

document.body.append(
  element(
    'header',
    'top',
    element('h1', {}, element('a', { href: linkTo({}) }, 'Queue drills')),
    element('span', 'name muted', data.stacks.join(', ')),
    button('', switchTheme, {
      class: 'theme',
      'aria-label': 'Switch between light and dark',
      title: 'Switch between light and dark',
    }),
  ),
  sidebar.root,
  main,
  element('footer', 'muted', 'Simulated by cdk-safe-queues from the templates alone. Nothing here ran on AWS.'),
);
addEventListener('hashchange', navigate);
addEventListener('beforeprint', () => charts.drawAll());
prefersDark.addEventListener('change', () => charts.redraw());
if (location.hash) navigate();
else draw();
