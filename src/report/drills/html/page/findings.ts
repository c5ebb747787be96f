import { advice, prose } from './text';
import { mark } from './verdicts';
import { element, wrappingName } from '../../../../pages/browser/dom';
import { FindingData, PageSeverity, PageVerdict, QueueFact } from '../data';

const SIGNS: Readonly<Record<PageSeverity, PageVerdict>> = { error: 'fail', warning: 'warning', info: 'skipped' };

export function findingList(findings: readonly FindingData[]): HTMLElement {
  return element('ul', 'card rows', findings.map(findingRow));
}

function findingRow(finding: FindingData): HTMLElement {
  const { severity, rule, resource, place, message, fix } = finding;
  const sign = mark(SIGNS[severity]);
  sign.ariaLabel = severity;
  const origin = element(
    'div',
    {},
    element('p', 'rule', sign, element('code', {}, rule)),
    element('p', {}, element('strong', {}, wrappingName(resource))),
    element('p', 'place', wrappingName(place)),
  );
  const body = element(
    'div',
    {},
    element('p', {}, prose(message)),
    element('div', 'fix', element('b', {}, 'Fix'), advice(fix)),
  );
  return element('li', 'finding', origin, body);
}

/** The changes that make a drill pass. */
export function cureList(cures: readonly FindingData[]): HTMLElement {
  const items = cures.map(({ rule, resource, place, fix, isSetAside }) => {
    const source = [element('code', {}, rule), isSetAside && ' (set aside in check)', ' · ', wrappingName(place)];
    return element(
      'li',
      'cure',
      element('strong', {}, wrappingName(resource)),
      advice(fix),
      element('p', 'place', source),
    );
  });
  return element('ol', 'cures', items);
}

export function notCheckedList(items: readonly QueueFact[]): HTMLElement {
  const rows = items.map(([label, reason]) =>
    element('li', 'finding', element('strong', {}, wrappingName(label)), element('p', 'reason', prose(reason))),
  );
  return element('ul', 'card rows', rows);
}
