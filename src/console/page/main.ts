import { address } from './address';
import { Guide } from './guide';
import { live, LiveView } from './live';
import { LiveDiagram } from './live-diagram';
import { Panel } from './panel/panel';
import { Summary } from './summary';
import { TopBar } from './top-bar';
import { element } from '../../pages/browser/dom';

const topBar = new TopBar();
const diagram = new LiveDiagram();
const panel = new Panel();
const overview: LiveView[] = [new Summary(), new Guide((queue) => diagram.narrowTo(queue)), diagram];
const column = element(
  'div',
  'overview',
  overview.map(({ root }) => root),
);
const workspace = element('main', { class: 'workspace', hidden: 'hidden' }, column, panel.root);
document.body.append(topBar.root, workspace);

function followAddress(): void {
  const { node, message } = address.current;
  workspace.classList.toggle('inspecting', Boolean(node ?? message));
  diagram.followAddress();
  panel.followAddress();
}

void live.follow({
  onSnapshot(now) {
    const isFirst = workspace.hidden;
    workspace.hidden = false;
    for (const view of [topBar, ...overview, panel]) view.update(now);
    document.title = `${now.firing.length > 0 ? `(${now.firing.length} firing) ` : ''}Console · cdk-safe-queues`;
    if (isFirst) address.follow(followAddress, () => panel.arrive());
  },
  onFailure: (error) => topBar.showFailure(error),
});
