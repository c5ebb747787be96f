import { Admission } from '../../src/repair/admission';
import { Objection, Proof } from '../../src/repair/proof';
import { Finding } from '../../src/rules';

/** Admits a repair for each of so many queues. Every other one is objected to, for a cause that names its queue. */
function admitted(count: number) {
  const findings = Array.from({ length: count }, (_, index) => ({
    part: { id: `Queue${index}`, source: { file: 'app.json' } },
    related: [],
  })) as unknown as Finding[];
  const harmful = findings.filter((_, index) => index % 2 === 0);
  const trial = jest.fn((chosen: readonly Finding[]) => {
    const objections = harmful
      .filter((finding) => chosen.includes(finding))
      .map(({ part }) => ({ parts: [part], obstacle: { kind: 'out-of-reach', label: part.id } }) as Objection);
    return objections.length > 0 ? objections : ({} as Proof);
  });
  const admission = new Admission(trial);
  admission.admitAll(findings);
  return { harmful, refused: admission.refused, trials: trial.mock.calls.length };
}

test('only the repairs that are objected to are refused, each for its own cause', () => {
  const { harmful, refused } = admitted(20);
  expect([...refused]).toEqual(harmful.map((finding) => [finding, { kind: 'out-of-reach', label: finding.part.id }]));
});

test('the number of trials does not grow with the number of queues', () => {
  expect(admitted(200).trials).toBe(admitted(20).trials);
});
