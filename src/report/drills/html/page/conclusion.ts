/** The first words of the overview. They claim no more than the drills that ran. */
import { address, report } from './report';
import { hasFailed, mark, VERDICT_NAMES } from './verdicts';
import { firstFew, formatCount, plural } from '../../../../common/text';
import { element } from '../../../../pages/browser/dom';
import { PageVerdict } from '../data';

const STACKS_NAMED = 3;
const drills = report.queues.flatMap((queue) => queue.drills);
const countOf = (verdict: PageVerdict): number => drills.filter((drill) => drill.verdict === verdict).length;

export function conclusion(): string {
  const { queues, findings, omitsDrills, omittedQueues, drillNames } = report;
  if (queues.length === 0) return 'There is no queue to drill';
  const noun = omittedQueues > 0 ? 'chosen queue' : 'queue';
  const chosenDrills = drillNames.length === 1 ? `the ${drillNames[0]} drill` : 'the chosen drills';

  const failing = queues.filter((queue) => queue.drills.some(hasFailed)).length;
  if (failing > 0) {
    const what = omitsDrills && drillNames.length === 1 ? chosenDrills : 'a drill';
    if (failing === queues.length && failing > 1) return `All ${plural(failing, noun)} fail ${what}`;
    return `${formatCount(failing)} of ${plural(queues.length, noun)} ${failing === 1 ? 'fails' : 'fail'} ${what}`;
  }
  if (countOf('skipped') > 0) return `No drill fails, but ${plural(countOf('skipped'), 'was', 'were')} skipped`;
  const passes = `Every ${noun} passes ${omitsDrills ? chosenDrills : 'its drills'}`;
  const errors = findings.filter(({ severity, isSetAside }) => severity === 'error' && !isSetAside).length;
  return errors > 0 ? `${passes}, but check finds ${plural(errors, 'error')}` : passes;
}

/** Which stacks the report is of, and what it leaves out. */
export function scope(): string {
  const { stacks, queues, omitsDrills, omittedQueues, drillNames } = report;
  const where = stacks.length > STACKS_NAMED ? plural(stacks.length, 'stack') : firstFew(stacks, STACKS_NAMED);
  return [
    `${plural(drills.length, 'drill')} on ${plural(queues.length, 'queue')}${where && ` in ${where}`}.`,
    ...(omitsDrills ? [`Only ${drillNames.join(', ')} ran (--drill).`] : []),
    ...(omittedQueues > 0
      ? [`${plural(omittedQueues, 'other queue is', 'other queues are')} left out (--queue).`]
      : []),
  ].join(' ');
}

/** How many drills had each verdict. Each count leads to its queues. */
export function totals(): HTMLElement {
  const labels = { fail: 'failed with an error', warning: 'with a warning', skipped: 'skipped', pass: 'passed' };
  const verdicts = (Object.keys(labels) as PageVerdict[]).filter((verdict) => countOf(verdict) > 0);
  const items = verdicts.map((verdict) => {
    const link = { href: address.link({ q: VERDICT_NAMES[verdict] }), class: verdict };
    const count = element('b', {}, formatCount(countOf(verdict)));
    return element('li', {}, element('a', link, mark(verdict), count, ` ${labels[verdict]}`));
  });
  return element('ul', { class: 'totals', 'aria-label': 'Drills by verdict' }, items);
}
