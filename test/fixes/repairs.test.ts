import { CLOUDFORMATION, Fix } from '../../src/fixes';
import { keysOfSetting } from '../../src/repair/edits/settings';
import { check } from '../../src/rules';
import { FAULTS } from '../support/faults';
import { topologyFrom } from '../support/topology';

/** Writes a fix into a template from its data alone, as a tool would. */
function apply(template, fix: Extract<Fix, { kind: 'set' | 'remove' }>, faultyPart) {
  const edits = fix.kind === 'set' ? fix.assignments : [{ ...fix, value: undefined }];
  for (const { part = faultyPart, setting, value } of edits) {
    const path = keysOfSetting(part, setting);
    const root = template.Resources[part.logicalId];
    const holder = path.slice(0, -1).reduce((node, name) => (node[name] ??= {}), root);
    if (value === undefined) delete holder[path.at(-1)!];
    else holder[path.at(-1)!] = CLOUDFORMATION.spellValue(setting as never, value);
  }
}

const CASES = FAULTS.flatMap(({ rule, name, template }) => {
  const [{ part, repairs, fingerprint }] = check(topologyFrom(template)).findings;
  const [fix] = repairs;
  return fix.kind === 'set' || fix.kind === 'remove' ? [{ rule, name, template, part, fix, fingerprint }] : [];
});

test.each(CASES)('the data of the fix for $rule ($name) cures it', ({ template, part, fix, fingerprint }) => {
  const repaired = structuredClone(template);
  apply(repaired, fix, part);
  expect(check(topologyFrom(repaired)).findings.map((finding) => finding.fingerprint)).not.toContain(fingerprint);
});

test('a finding that covers several faults holds the fix of each', () => {
  const { template } = FAULTS.find(({ name }) => name === 'one wrong grant for a queue and its DLQ')!;
  expect(check(topologyFrom(template)).findings[0].repairs).toMatchObject(
    ['Jobs', 'Undelivered'].map((label) => ({
      kind: 'correct-service-grant',
      service: 'sns.amazonaws.com',
      action: 'sqs:SendMessage',
      resource: { label },
      source: { label: 'News' },
    })),
  );
});
