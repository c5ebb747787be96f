import { RuleFault } from './rule';
import { Resource, Topology } from '../topology';
import { DenialFault } from '../topology/access/denials';
import { Impact } from '../topology/impact';

/** A sentence to add where what is missing may be in a template that was not given. */
export function unlessElsewhere({ shared }: Resource, thing: string): string {
  return shared ? ` If another template declares ${thing}, check the two together.` : '';
}

/** A denial with its consequence. It is a warning where another stack may attach the missing grant to the role. */
export function deniedSo(denial: DenialFault, consequence: string, topology: Topology, impact?: Impact): RuleFault {
  const fault = { ...denial, impact, reason: `${denial.reason}, so ${consequence}.` };
  const isOpenToPolicies = 'nameIsExported' in denial.part && denial.part.nameIsExported === true;
  const liesInRole = 'kind' in denial.part && denial.part.kind === 'role';
  if (!liesInRole || !isOpenToPolicies || denial.explicit || topology.facts.isComplete) return fault;
  const note = "Its stack hands out the role's name, so another template may grant that. Give that one too.";
  return { ...fault, severity: 'warning', reason: `${fault.reason} ${note}` };
}
