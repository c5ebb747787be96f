import { overview } from './overview';
import { queueView } from './queue';
import { address, queuesById } from './report';
import { search } from './search';
import { element, fill } from '../../../../pages/browser/dom';
import { themeSwitch } from '../../../../pages/browser/theme';

/** How long typing must pause before the results are drawn, in milliseconds. */
const TYPING_PAUSE = 120;

const main = element('main');
const searchBox = element('input', {
  type: 'search',
  placeholder: 'Search',
  'aria-label': 'Search queues, functions, topics, rules and kinds of harm',
  title: 'A name, a rule such as no-dlq, or a harm such as lost',
  'aria-keyshortcuts': '/',
});
let pendingDraw: number | undefined;
let shownQueue: string | undefined;
let staysOnQueue = false;

function draw(isForPrint = false): void {
  clearTimeout(pendingDraw);
  const { queue: id, q = '' } = address.current;
  const queue = queuesById.get(id ?? '');
  const { content, diagram } = queue ? queueView(queue, isForPrint) : overview(isForPrint);
  fill(main, content);
  diagram.layOut();
  if (searchBox.value !== q) searchBox.value = q;
  staysOnQueue = queue !== undefined && id === shownQueue;
  shownQueue = id;
}

/** Another drill of the same queue leaves the page where it is. Any other view is read from its top. */
function arrive(): void {
  if (!staysOnQueue) scrollTo(0, 0);
  if (document.activeElement === searchBox) return;
  main.querySelector<HTMLElement>(staysOnQueue ? '.tabs [aria-current]' : 'h2')?.focus({ preventScroll: true });
}

function onTyping(): void {
  const q = searchBox.value;
  if (address.current.queue !== undefined) return address.go({ queue: undefined, drill: undefined, q });
  address.replace({ q });
  clearTimeout(pendingDraw);
  pendingDraw = setTimeout(() => {
    draw();
    scrollTo(0, 0);
  }, TYPING_PAUSE);
}

function openFirstMatch(): void {
  const [first] = search(searchBox.value).queues;
  if (!first) return;
  searchBox.blur();
  address.go({ queue: first.id, drill: undefined });
}

searchBox.addEventListener('input', onTyping);
searchBox.addEventListener('keydown', ({ key }) => key === 'Enter' && openFirstMatch());
addEventListener('keydown', (event) => {
  if (event.key !== '/' || event.target === searchBox || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  searchBox.focus();
  searchBox.select();
});
addEventListener('beforeprint', () => {
  document.body.classList.add('on-paper');
  draw(true);
});
addEventListener('afterprint', () => {
  document.body.classList.remove('on-paper');
  draw();
});

document.body.append(
  element(
    'header',
    'top-bar',
    element('h1', {}, element('a', { href: '#' }, 'Queue drills')),
    searchBox,
    themeSwitch(),
  ),
  main,
  element('footer', 'muted', 'Simulated by cdk-safe-queues from the templates. Nothing here ran on AWS.'),
);
address.follow(draw, arrive);
