import { element, setText } from '../../../pages/browser/dom';

/** Labelled figures in a grid. */
export class Figures<Source> {
  readonly root: HTMLElement;
  private readonly values: HTMLElement[];

  /** @param readers By the label of each figure. */
  constructor(private readonly readers: Readonly<Record<string, (source: Source) => string>>) {
    const labels = Object.keys(readers);
    this.values = labels.map((label) => element('dd', { 'data-figure': label }));
    const pairs = labels.map((label, index) => element('div', {}, element('dt', {}, label), this.values[index]));
    this.root = element('dl', 'figures', pairs);
  }

  public show(source: Source): void {
    Object.values(this.readers).forEach((read, index) => setText(this.values[index], read(source)));
  }
}
