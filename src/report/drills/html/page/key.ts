import { report } from './report';
import { mark } from './verdicts';
import { Child, element } from '../../../../pages/browser/dom';
import { DrillData, PageVerdict } from '../data';

export const QUESTIONS: Readonly<Record<string, string>> = {
  delivery: 'Does a message get from each producer to its consumer?',
  poison: 'What becomes of a message that always fails?',
  outage: 'What if the consumer stops, or fails every time?',
  slow: 'Is work done twice when the consumer nears its timeout?',
  burst: 'What does a flood of messages do?',
  flaky: 'What do crashes and passing errors do?',
};

export const MEANINGS: Readonly<Record<string, string>> = {
  refused: 'AWS would not deploy the stack.',
  lost: 'A message expired, or was dropped or deleted unprocessed.',
  stuck: 'A message stayed where it was, and was never finished.',
  parked: 'A healthy message was moved to a dead-letter queue.',
  unseen: 'Something went wrong, and nobody was told.',
  late: 'Someone was told, but later than the objective.',
  twice: 'The work on a message was done more than once.',
  disorder: 'A FIFO message overtook an earlier one of its group.',
  backlog: 'A burst took too long to drain.',
  fragile: 'The wiring works, but would lose a delivery that the queue rejects.',
  loop: 'What a consumer sends can come back to it.',
  unknown: 'The templates do not tell enough, or the drill could not run.',
};

const SIGNS: readonly (readonly [PageVerdict, string, string])[] = [
  ['fail', 'error', 'The drill failed. Act on it.'],
  ['warning', 'warning', 'It failed on a rarer day, or missed a default objective.'],
  ['skipped', 'skipped', 'No verdict. A word with “?” is the harm that it suspects.'],
  ['pass', 'pass', 'No harm came.'],
];

/** The words of these drills and their runs, without any question mark. */
export function wordsOf(drills: readonly DrillData[]): Set<string> {
  const words = drills.flatMap((drill) => [drill, ...drill.runs]).flatMap((each) => each.words);
  return new Set(words.map((word) => word.replace('?', '')));
}

/** Explains the drills, the signs, and every word that these drills use. */
export function wordKey(drills: readonly DrillData[], isOpen: boolean): HTMLElement {
  const used = wordsOf(drills);
  const words = Object.entries(MEANINGS).filter(([word]) => used.has(word));
  const columns = [
    words.length > 0 && terms('Harm', words),
    terms(
      'Verdicts',
      SIGNS.map(([verdict, name, meaning]) => [[mark(verdict), ' ', name], meaning]),
    ),
    terms(
      'Drills',
      report.drillNames.map((name) => [name, QUESTIONS[name]]),
    ),
  ];
  const summary = element('summary', {}, 'Key to the words');
  return element(
    'details',
    { class: 'word-key', open: isOpen ? 'open' : undefined },
    summary,
    element('div', {}, columns),
  );
}

function terms(title: string, entries: readonly (readonly [Child, string])[]): HTMLElement {
  const rows = entries.map(([term, meaning]) => [element('dt', {}, term), element('dd', {}, meaning)]);
  return element('div', {}, element('p', 'label', title), element('dl', {}, rows));
}
