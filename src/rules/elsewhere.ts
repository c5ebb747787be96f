import { RuleFault } from './rule';
import { Resource, Topology } from '../topology';
import { DenialFault } from '../topology/access/denials';
import { GRANT_MAY_BE_ELSEWHERE, mayBeGrantedElsewhere } from '../topology/access/open-roles';
import { Impact } from '../topology/impact';

/** A sentence to add where what is missing may be in a template that was not given. */
export function unlessElsewhere({ shared }: Resource, thing: string): string {
  return shared ? ` If another template declares ${thing}, check the two together.` : '';
}

/** A denial with its consequence. It is a warning where another stack may attach the missing grant to the role. */
export function deniedSo(denial: DenialFault, consequence: string, topology: Topology, impact?: Impact): RuleFault {
  const fault = { ...denial, impact, reason: `${denial.reason}, so ${consequence}.` };
  if (!mayBeGrantedElsewhere(denial, topology)) return fault;
  return { ...fault, severity: 'warning', reason: `${fault.reason} ${GRANT_MAY_BE_ELSEWHERE}` };
}
