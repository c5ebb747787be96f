import { printable } from '../../../common/text';
import { GraphAlarm, GraphNode } from '../../graph/graph';
import { Child, element, setText, wrappingName } from '../dom';

export type BoxTone = 'good' | 'caution' | 'bad' | 'idle';

/** What can change about a box. None of it changes its size. */
export interface BoxState {
  /** One for each of the box's figure labels, in their order. */
  readonly figures?: readonly string[];
  readonly tone?: BoxTone;
  /** By an alarm's id: `OK`, `ALARM` or `INSUFFICIENT_DATA`. */
  readonly alarms?: Readonly<Record<string, string>>;
}

export interface BoxOptions {
  /** Keeps room for the state of each alarm. */
  readonly showsAlarmStates?: boolean;
  /** The rows of figures to keep room for, such as "Waiting" and "In flight". */
  figureLabels?(node: GraphNode): readonly string[];
  /** Anything else to show in the box. It must not change, or hold a link or button. */
  note?(node: GraphNode): Child;
}

const ALARM_STATES: Readonly<Record<string, string>> = { OK: 'OK', ALARM: 'ALARM', INSUFFICIENT_DATA: 'no data' };

const REACH: Readonly<Record<GraphAlarm['reaches'], string | undefined>> = {
  someone: undefined,
  nobody: 'tells nobody',
  unknown: 'audience unknown',
  capacity: 'only scales',
};

/** One node of the diagram, as a button. */
export class Box {
  readonly root: HTMLButtonElement;
  private readonly values: HTMLElement[];
  private readonly alarmStates = new Map<string, HTMLElement>();

  /** @param destinations Says in words where its lines lead. */
  constructor(
    readonly node: GraphNode,
    destinations: string,
    private readonly options: BoxOptions,
  ) {
    const labels = options.figureLabels?.(node) ?? [];
    this.values = labels.map(() => element('b'));
    this.root = element(
      'button',
      {
        type: 'button',
        class: `box ${node.kind}`,
        tabindex: '-1',
        'data-node': node.id,
        'data-place': `node ${node.id}`,
        'aria-description': destinations,
      },
      element('span', 'caption', printable(node.caption)),
      element('strong', {}, node.label.split(/(?<=\/)/).map(wrappingName)),
      node.details.map((detail) => element('span', 'detail', detail)),
      labels.map((label, index) => element('span', 'figure', element('span', {}, label), this.values[index])),
      node.alarms.length > 0 &&
        element(
          'span',
          'alarms',
          node.alarms.map((alarm) => this.alarmRow(alarm)),
        ),
      options.note?.(node),
    );
  }

  public update({ figures = [], tone, alarms = {} }: BoxState): void {
    figures.forEach((text, index) => setText(this.values[index], text));
    if (this.root.dataset.tone !== (tone ?? '')) this.root.dataset.tone = tone ?? '';
    for (const [id, shown] of this.alarmStates) {
      if (!alarms[id] || shown.dataset.state === alarms[id]) continue;
      shown.dataset.state = alarms[id];
      setText(shown, ALARM_STATES[alarms[id]]);
    }
  }

  private alarmRow({ id, label, reaches, actions }: GraphAlarm): HTMLElement {
    // An alarm that is a child of this construct needs only the rest of its path.
    const name = label.startsWith(`${this.node.label}/`) ? label.slice(this.node.label.length + 1) : label;
    const reach = REACH[reaches];
    const state = this.options.showsAlarmStates && element('b', 'state');
    if (state) this.alarmStates.set(id, state);
    const title = actions.length > 0 ? `${label} → ${actions.join(', ')}` : label;
    const text = element('span', {}, wrappingName(name), reach && [' ', element('em', {}, reach)]);
    return element('span', { class: `alarm ${reaches}`, title, 'data-alarm': id }, text, state);
  }
}
