import type uPlot from 'uplot';
import { alarmStateAt, alarmStrip, markKey, markLines, percent } from './annotations';
import { button, element, fill } from '../../../../pages/browser/dom';
import { agePlot, messagesPlot } from './plot';
import { endOf, ChartSample, samplesOf } from './samples';
import { axisFor, LINEAR, LOGARITHMIC, TimeAxis } from './time-axis';
import { formatDuration } from '../../../../common/duration';
import { ChartData, Curves } from '../data';

const STATES: Readonly<Record<string, string>> = { OK: 'OK', ALARM: 'in alarm', INSUFFICIENT_DATA: 'no data' };

/** One run: depth and dead letters, age, and a strip for each alarm, over one time axis with one cursor. */
export class RunChart {
  readonly root = element('figure', 'chart');
  private readonly readout = element('div', { class: 'readout', 'aria-live': 'polite' });
  private readonly holder = element('div');
  private readonly overlay = element('div', 'overlay');
  private readonly cursor = element('span', 'cursor');
  private readonly strips = element('div', 'strips');
  private readonly states: HTMLElement[];
  private end: number;
  private axis: TimeAxis;
  private samples: ChartSample[] = [];
  private plots: uPlot[] = [];
  private selected?: ChartSample;

  constructor(
    private readonly data: ChartData,
    private readonly curves: Curves,
  ) {
    this.end = endOf(data, curves, LINEAR);
    this.axis = axisFor(curves[0], this.end);
    this.states = data.alarms.map(() => element('span'));
    const label = 'Depth, dead letters and age over time. The left and right arrow keys step through the run.';
    const plots = element(
      'div',
      { class: 'plots', tabindex: '0', role: 'application', 'aria-label': label },
      this.holder,
      this.overlay,
    );
    plots.addEventListener('pointermove', (event) => this.onPointer(event));
    plots.addEventListener('keydown', (event) => this.onKey(event));
    for (const leaving of ['pointerleave', 'blur']) plots.addEventListener(leaving, () => this.select(undefined));
    fill(this.root, this.readout, plots, this.strips, element('figcaption', {}, markKey(data), this.axisSwitch()));
  }

  public draw(): void {
    this.erase();
    this.end = endOf(this.data, this.curves, this.axis);
    this.samples = samplesOf(this.data, this.curves, this.axis);
    const frame = { holder: this.holder, samples: this.samples, axis: this.axis, end: this.end };
    this.plots = [messagesPlot(frame), agePlot(frame)];
    fill(this.overlay, markLines(this.data, this.position), this.cursor);
    fill(
      this.strips,
      this.data.alarms.length === 0 && element('p', 'muted', 'No alarm watches this run.'),
      this.data.alarms.map(({ label, changes }, index) => [
        alarmStrip(changes, this.end, this.position),
        element('p', 'muted', element('span', { class: 'name', title: label }, label), this.states[index]),
      ]),
    );
    this.select(undefined);
  }

  public erase(): void {
    for (const plot of this.plots.splice(0)) plot.destroy();
  }

  private readonly position = (seconds: number): number => this.axis.toX(seconds) / this.axis.toX(this.end);

  private axisSwitch(): HTMLElement {
    const toggle = button(
      'Log time',
      () => {
        this.axis = this.axis === LINEAR ? LOGARITHMIC : LINEAR;
        toggle.ariaPressed = String(this.axis === LOGARITHMIC);
        this.draw();
      },
      { 'aria-pressed': String(this.axis === LOGARITHMIC) },
    );
    return toggle;
  }

  private onPointer({ clientX }: PointerEvent): void {
    const { left, width } = this.overlay.getBoundingClientRect();
    const lastRecorded = this.samples.findLast(({ recorded }) => recorded)?.at ?? 0;
    this.select(this.samples.findLast(({ at }) => at <= lastRecorded && this.position(at) <= (clientX - left) / width));
  }

  private onKey(event: KeyboardEvent): void {
    const stops = this.samples.filter(({ recorded }) => recorded);
    const now = this.selected?.at ?? -1;
    const moves: Record<string, number | undefined> = {
      ArrowRight: stops.find(({ at }) => at > now)?.at ?? now,
      ArrowLeft: stops.findLast(({ at }) => at < now)?.at ?? now,
      Home: stops[0]?.at,
      End: stops.at(-1)?.at,
    };
    if (moves[event.key] === undefined) return;
    event.preventDefault();
    this.select(stops.findLast(({ at }) => at === moves[event.key]));
  }

  /** With nothing selected, the readout gives the peaks. */
  private select(sample: ChartSample | undefined): void {
    this.selected = sample;
    this.cursor.hidden = !sample;
    this.cursor.style.left = percent(this.position(sample?.at ?? 0));
    const value = (name: 'depth' | 'deadLetters' | 'age'): number =>
      sample?.[name] ?? Math.max(...this.samples.map((each) => each[name]));
    const series = (name: string, label: string, text: string): HTMLElement =>
      element('span', `series ${name}`, `${label} `, element('b', {}, text));
    fill(
      this.readout,
      element('b', 'when', sample ? `At ${formatDuration(sample.at)}` : 'Peak'),
      series('depth', 'Depth', value('depth').toLocaleString('en-US')),
      series('deadLetters', 'Dead letters', value('deadLetters').toLocaleString('en-US')),
      series('age', 'Age metric', formatDuration(value('age'))),
    );
    this.data.alarms.forEach(({ changes }, index) => {
      const firstAlarm = changes.find(([, state]) => state === 'ALARM');
      const overall = firstAlarm ? `alarms at ${formatDuration(firstAlarm[0])}` : 'never alarms';
      fill(this.states[index], sample ? STATES[alarmStateAt(changes, sample.at)] : overall);
    });
  }
}
