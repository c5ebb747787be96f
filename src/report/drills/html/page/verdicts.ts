import { element } from '../../../../pages/browser/dom';
import { DrillData, PageVerdict, QueueData } from '../data';

/** What the page calls each verdict. */
export const VERDICT_NAMES: Readonly<Record<PageVerdict, string>> = {
  fail: 'error',
  warning: 'warning',
  skipped: 'skipped',
  pass: 'pass',
};

export function hasFailed({ verdict }: DrillData): boolean {
  return verdict === 'fail' || verdict === 'warning';
}

/** The drill with an error if there is one, and otherwise the most harmful. */
export function gravestDrill({ drills }: QueueData): DrillData {
  return drills.find(({ verdict }) => verdict === 'fail') ?? drills[0];
}

/** A tick, a cross, a triangle or a dash, so that colour is never the only sign. */
export function mark(verdict: PageVerdict): HTMLElement {
  return element('span', { class: `mark ${verdict}`, role: 'img', 'aria-label': VERDICT_NAMES[verdict] });
}

export function pill({ verdict, words }: Pick<DrillData, 'verdict' | 'words'>): HTMLElement {
  return element('span', `pill ${verdict}`, mark(verdict), words.join(', '));
}
