import { check, RULES } from '../../src/rules';
import { deployErrors } from '../../src/topology/deploy-errors';
import { FAULTS, SOUND, TEMPLATE_RULES } from '../support/faults';
import { topologyFrom } from '../support/topology';

/** A fault in the timing or the alarms often misses an objective too. `test/cures` judges those findings. */
const ON_OBJECTIVES = ['pages-late', 'retries-too-brief', 'no-repeat-alarm'];

test.each(FAULTS)('$rule reports $name once, at $resource', ({ rule, resource, template }) => {
  const all = check(topologyFrom(template)).findings;
  const findings = all.filter((finding) => finding.rule === rule || !ON_OBJECTIVES.includes(finding.rule));
  expect(findings.map((finding) => `${finding.rule} ${finding.part.source.logicalId}`)).toEqual([
    `${rule} ${resource}`,
  ]);
  expect(`${findings[0].message} ${findings[0].fix}`).not.toMatch(/undefined|\[object|NaN|__unknown/);
});

test.each(SOUND)('$name draws no finding, and all of it is checked', ({ template }) => {
  const topology = topologyFrom(template);
  const { findings, notChecked } = check(topology);
  expect(findings.map(({ message }) => message)).toEqual([]);
  expect(notChecked.map(({ reason }) => reason)).toEqual([]);
  expect(deployErrors(topology)).toEqual([]);
});

test('every rule has a faulty stack', () => {
  expect([...new Set(FAULTS.map(({ rule }) => rule))].sort()).toEqual(TEMPLATE_RULES.map(({ id }) => id).sort());
});

test('a rule yields only to rules that exist', () => {
  expect(RULES.map(({ id }) => id)).toEqual(expect.arrayContaining(RULES.flatMap(({ yieldsTo = [] }) => yieldsTo)));
});
