import { AppMap } from './app-map';
import { setAttribute } from './controls/in-place';
import { field, textInput } from './controls/inputs';
import { Outcome } from './controls/outcome';
import { LiveView, Snapshot } from './live';
import { MESSAGES_A_MINUTE, placesAfter, Rehearsal, RehearsalPlan, StepResult } from './rehearsal';
import { printable } from '../../common/text';
import { button, element, fill } from '../../pages/browser/dom';
import { GraphNode } from '../../pages/graph/graph';

interface Step {
  readonly title: string;
  readonly hint: string;
  run(plan: RehearsalPlan): Promise<StepResult>;
}

/** Leads a newcomer through an outage, with one button for each step. */
export class Guide implements LiveView {
  readonly root: HTMLElement;
  private readonly queueChoice = element('select');
  private readonly usesOwnCode = element('input', { type: 'checkbox' });
  private readonly ownCodeField = element('label', 'check', this.usesOwnCode, 'Use my code');
  private readonly body = textInput('{"id": "order-{{n}}"}');
  private readonly bodyField = field('Body', this.body);
  private readonly note = element('p', 'muted', 'A stand-in consumes it in place of your code.');
  private readonly items: { readonly root: HTMLElement; readonly outcome: Outcome }[];
  private map?: AppMap;
  private now?: Snapshot;
  /** How many steps have been taken. */
  private taken = 0;
  private isBusy = false;

  /** @param onStep Told which queue a step is about to act on. */
  constructor(private readonly onStep: (queue: GraphNode) => void) {
    const rehearsal = new Rehearsal();
    const steps: Step[] = [
      {
        title: 'Start traffic',
        hint: `Sends ${MESSAGES_A_MINUTE} messages a minute.`,
        run: (plan) => rehearsal.startTraffic(plan),
      },
      { title: 'Break it', hint: 'Makes the consumer fail.', run: (plan) => rehearsal.breakConsumer(plan) },
      { title: 'Get paged', hint: 'Skips ahead until a page goes out.', run: () => rehearsal.waitForPage() },
      { title: 'Recover', hint: 'Resumes, and replays dead letters.', run: (plan) => rehearsal.recover(plan) },
    ];
    this.items = steps.map((step, index) => this.itemFor(step, index));
    this.queueChoice.addEventListener('change', () => this.startOver());
    this.usesOwnCode.addEventListener('change', () => this.update(this.now!));
    this.root = element(
      'details',
      { class: 'guide card', open: 'open' },
      element('summary', {}, element('h2', {}, 'Rehearse an outage')),
      element('div', 'choices', field('Queue', this.queueChoice), this.ownCodeField, this.bodyField, this.note),
      element(
        'ol',
        'steps',
        this.items.map(({ root }) => root),
      ),
    );
  }

  public update(now: Snapshot): void {
    const wasReset = this.now !== undefined && now.state.elapsed < this.now.state.elapsed;
    this.now = now;
    if (this.map !== now.map) this.listQueues(now);
    if (wasReset) return this.startOver();
    const plan = this.plan;
    this.root.hidden = !plan;
    if (!plan) return;
    this.ownCodeField.hidden = !now.queue(plan.queue)?.runsConsumer;
    this.bodyField.hidden = plan.healthyMode !== 'normal';
    this.note.hidden = !this.bodyField.hidden;
    this.items.forEach(({ root }, index) => {
      setAttribute(root, 'class', index < this.taken ? 'taken' : '');
      setAttribute(root, 'aria-current', index === this.taken ? 'step' : 'false');
    });
  }

  private get plan(): RehearsalPlan | undefined {
    const queue = this.map?.node(this.queueChoice.value);
    if (!queue) return undefined;
    const runsOwnCode = this.usesOwnCode.checked && this.now!.queue(queue)?.runsConsumer;
    return { queue, healthyMode: runsOwnCode ? 'normal' : 'stand-in', body: this.body.value };
  }

  private itemFor({ title, hint, run }: Step, index: number): Guide['items'][number] {
    const outcome = new Outcome();
    const take = async (): Promise<string> => {
      this.isBusy = true;
      this.onStep(this.plan!.queue);
      const { text, isTroubling = false } = await run(this.plan!).finally(() => (this.isBusy = false));
      this.taken = index + 1;
      for (const later of this.items.slice(this.taken)) fill(later.outcome.root);
      start.classList.toggle('troubling', isTroubling);
      return printable(text);
    };
    const start = button(title, () => void (this.isBusy || outcome.run(take)));
    return { root: element('li', {}, start, outcome.root, element('p', 'hint', hint)), outcome };
  }

  private startOver(): void {
    this.taken = 0;
    for (const { outcome } of this.items) fill(outcome.root);
    this.update(this.now!);
  }

  /** At first it chooses the queue that has the most to show. */
  private listQueues(now: Snapshot): void {
    const map = (this.map = now.map);
    const takesFailures = (node: GraphNode): boolean => map.sourcesOf(node, 'redrive').length > 0;
    const queues = map.graph.nodes.filter((node) => node.kind === 'queue' && now.queue(node) && !takesFailures(node));
    const interestOf = (node: GraphNode): number => {
      const isWatched = [node, ...placesAfter(node, map)].some(({ alarms }) => alarms.length > 0);
      return Number(isWatched) + Math.sign(map.targetsOf(node, 'redrive').length);
    };
    const underWay = this.queueChoice.length === 0 ? queues.find((node) => stepsShownBy(node, now) > 0) : undefined;
    if (underWay) this.taken = stepsShownBy(underWay, now);
    const chosen = underWay ?? queues.find(({ id }) => id === this.queueChoice.value);
    fill(
      this.queueChoice,
      queues.map(({ id, label }) => element('option', { value: id }, printable(label))),
    );
    this.queueChoice.value = (chosen ?? queues.toSorted((a, b) => interestOf(b) - interestOf(a))[0])?.id ?? '';
  }
}

/** How far a rehearsal on this queue had come before the page was opened or reloaded. */
function stepsShownBy(queue: GraphNode, now: Snapshot): number {
  if (!now.trafficTo(queue)) return 0;
  return ['stand-in', 'failing'].indexOf(now.queue(queue)!.consumer) + 1;
}
