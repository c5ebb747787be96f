import { abridged, element, muted } from '../../../../pages/browser/dom';
import { QueueFact, FindingData } from '../data';

const LISTED = 20;

export function findingList(findings: readonly FindingData[]): HTMLElement {
  if (findings.length === 0) return element('p', 'card empty', 'No findings.');
  return abridged(findings, LISTED, 'findings', (shown) => element('ul', 'card rows', shown.map(finding)));
}

function finding({ severity, rule, resource, place, message, fix }: FindingData): HTMLElement {
  const origin = element('p', 'origin', element('strong', {}, resource), element('code', {}, rule), muted(place));
  const advice = element('p', 'muted', element('b', {}, 'Fix: '), fix);
  const body = element('div', {}, origin, element('p', {}, message), advice);
  return element('li', 'finding', element('span', `pill ${severity}`, severity), body);
}

export function notCheckedList(items: readonly QueueFact[]): HTMLElement {
  const row = ([resource, reason]: QueueFact): HTMLElement =>
    element('li', {}, element('strong', {}, resource), ' ', muted(reason));
  return abridged(items, LISTED, 'resources', (shown) => element('ul', 'card rows', shown.map(row)));
}
