import { alarmStrip, describeAlarm, markKey, markLines, markNumbers, percent, tickLabels } from './annotations';
import { CurveName, curvePath, peakOf, valueAt } from './curves';
import { axisFor, LINEAR, LOGARITHMIC, TimeAxis } from './time-axis';
import { formatDuration, MINUTE } from '../../../../../common/duration';
import { formatCount } from '../../../../../common/text';
import { button, Child, element, fill, svgElement, wrappingName } from '../../../../../pages/browser/dom';
import { ChartData, Curves } from '../../data';
import { report } from '../report';

const LANES = {
  depth: { label: 'In the queue', format: formatCount },
  deadLetters: { label: 'Dead letters', format: formatCount },
  age: { label: 'Age metric', format: formatDuration },
};
const MOST_TICKS = 4.5;
/** The axis goes on a little after the run, so that its final state can be seen. */
const TAIL = 1.04;
const INSTRUCTIONS = 'The run over time. The left and right arrow keys step through it.';

/** One run: a lane for each curve and each alarm, over one time axis with one cursor. */
export class RunChart {
  readonly root = element('figure', 'chart');
  private readonly plots = element('div', {
    class: 'plots',
    tabindex: '0',
    role: 'slider',
    'aria-label': INSTRUCTIONS,
  });
  private readonly when = element('span', 'when');
  private readonly curves: Curves;
  /** The times at which something happened, in order. */
  private readonly moments: number[];
  private axis: TimeAxis;
  /** Each says what its lane reads at a time, or over the whole run. */
  private readings: { label: string; holder: HTMLElement; read(seconds: number | undefined): string }[] = [];
  private selected?: number;

  constructor(private readonly data: ChartData) {
    this.curves = report.curves[data.curves];
    const events = [...data.marks, ...data.alarms.flatMap(([, changes]) => changes)].map(([at]) => at);
    this.moments = [...new Set([0, ...this.curves[0], ...events])].sort((a, b) => a - b);
    this.axis = axisFor(this.moments, this.length);

    const { plots } = this;
    Object.assign(plots, { ariaValueMin: '0', ariaValueMax: String(this.length) });
    for (const type of ['pointerdown', 'pointermove'] as const) {
      plots.addEventListener(type, (event) => this.onPointer(event));
    }
    // A finger leaves as soon as it is lifted, and its reading should stay.
    plots.addEventListener('pointerleave', ({ pointerType }) => pointerType === 'mouse' && this.select(undefined));
    plots.addEventListener('blur', () => this.select(undefined));
    plots.addEventListener('keydown', (event) => this.onKey(event));

    const tools = element('div', 'tools', this.when, this.length > 10 * MINUTE && this.axisSwitch());
    fill(this.root, tools, plots, data.marks.length > 0 && element('figcaption', {}, markKey(data.marks)));
    this.draw();
  }

  private get length(): number {
    return this.moments.at(-1)!;
  }

  private get end(): number {
    return this.axis.toSeconds(this.axis.toX(this.length || 1) * TAIL);
  }

  private readonly position = (seconds: number): number => this.axis.toX(seconds) / this.axis.toX(this.end);

  private draw(): void {
    const { data, curves, axis, end, position } = this;
    this.readings = [];
    const names = (['depth', 'deadLetters', 'age'] as const).filter(
      (name) => name === 'depth' || peakOf(curves, name) > 0,
    );
    const alarms = data.alarms.map(([label, changes]) =>
      this.lane('alarm', report.alarms[label], (at) => describeAlarm(changes, at), alarmStrip(changes, position)),
    );
    fill(
      this.plots,
      markNumbers(data.marks, position),
      names.map((name) => this.curveLane(name)),
      alarms,
      tickLabels(axis.ticks(end, MOST_TICKS), position),
    );
    this.select(undefined);
  }

  private curveLane(name: CurveName): HTMLElement {
    const { curves } = this;
    const { label, format } = LANES[name];
    const d = curvePath(curves, name, this.axis, this.end);
    const drawing = svgElement(
      'svg',
      { viewBox: '0 0 100 100', preserveAspectRatio: 'none' },
      svgElement('path', { class: 'area', d: `${d} V100z` }),
      svgElement('path', { class: 'curve', d }),
    );
    const read = (at?: number): string =>
      at === undefined ? `peak ${format(peakOf(curves, name))}` : format(valueAt(curves, name, at));
    return this.lane(name, label, read, drawing);
  }

  private lane(kind: string, label: string, read: (seconds?: number) => string, drawing: Child): HTMLElement {
    const holder = element('b');
    this.readings.push({ label, holder, read });
    const track = element(
      'div',
      'track',
      drawing,
      markLines(this.data.marks, this.position),
      element('span', 'cursor'),
    );
    return element('div', `lane ${kind}`, element('p', {}, wrappingName(label), holder), track);
  }

  private axisSwitch(): HTMLElement {
    const toggle = button('Log time', () => {
      this.axis = this.axis === LINEAR ? LOGARITHMIC : LINEAR;
      toggle.ariaPressed = String(this.axis === LOGARITHMIC);
      this.draw();
    });
    toggle.ariaPressed = String(this.axis === LOGARITHMIC);
    return toggle;
  }

  private onPointer({ clientX }: PointerEvent): void {
    const { left, width } = this.plots.getBoundingClientRect();
    const seconds = this.axis.toSeconds((Math.max(0, clientX - left) / width) * this.axis.toX(this.end));
    this.select(Math.min(seconds, this.length));
  }

  private onKey(event: KeyboardEvent): void {
    const now = this.selected ?? -1;
    const moves: Record<string, number | undefined> = {
      ArrowRight: this.moments.find((at) => at > now) ?? this.length,
      ArrowLeft: this.moments.findLast((at) => at < now) ?? 0,
      Home: 0,
      End: this.length,
    };
    if (moves[event.key] === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    this.select(moves[event.key]);
  }

  /** With no time selected, the lanes give their peaks. */
  private select(seconds: number | undefined): void {
    this.selected = seconds;
    this.plots.classList.toggle('reading', seconds !== undefined);
    this.plots.style.setProperty('--cursor', percent(this.position(seconds ?? 0)));
    const when = seconds === undefined ? `A run of ${formatDuration(this.length)}` : `At ${formatDuration(seconds)}`;
    fill(this.when, when);
    for (const { holder, read } of this.readings) fill(holder, read(seconds));
    this.plots.ariaValueNow = String(seconds ?? 0);
    this.plots.ariaValueText = [when, ...this.readings.map(({ label, read }) => `${label}: ${read(seconds)}`)].join(
      '. ',
    );
  }
}
