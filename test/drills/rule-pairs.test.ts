import { runDrills } from '../../src/drills';
import { FAULTS, SOUND, TEMPLATE_RULES } from '../support/faults';
import { REPEAT_ALARM } from '../support/sound-stack';
import { topologyFrom } from '../support/topology';

const failuresOf = (template, drills?) =>
  runDrills(topologyFrom(template), { drills }).filter(({ verdict }) => verdict === 'fail');

test.each(TEMPLATE_RULES.filter(({ drill }) => drill).map(({ id, drill }) => [id, drill]))(
  'the fault of %s fails the %s drill',
  (id, drill) => {
    const { template } = FAULTS.find(({ rule }) => rule === id)!;

    expect(failuresOf(template, [drill]).map((failure) => failure.drill)).toContain(drill);
  },
);

test.each(SOUND.map(({ name, template }) => [name, template]))(
  '%s, which draws no finding, fails no drill',
  (_name, template) => {
    const withBothAlarms = { ...template, Resources: { ...template.Resources, ...REPEAT_ALARM } };

    expect(failuresOf(withBothAlarms).map(({ drill, summary }) => `${drill}: ${summary}`)).toEqual([]);
  },
);
