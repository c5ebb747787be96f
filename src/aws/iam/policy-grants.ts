/** What a policy's author meant to allow, as opposed to what IAM decides for one request. */
import { Policy, Statement } from './policy';
import { fitsWildcard } from '../../common/wildcard';
import { isKnown } from '../unknown';

/** The statements that plainly allow an action: those with `NotAction` or `NotResource` are left out. */
export function statementsAllowing(policy: Policy, action: string): Statement[] {
  const wanted = action.toLowerCase();
  return policy
    .filter((statement) => isKnown(statement))
    .filter(
      ({ effect, actions, resources }) =>
        effect === 'Allow' &&
        !actions.negated &&
        !resources?.negated &&
        actions.values.some((pattern) => fitsWildcard(pattern.toLowerCase(), wanted)),
    );
}

/** The resources on which the policy allows the action by its name. `sqs:SendMessage*` counts as a name. */
export function resourcesGrantedByName(policy: Policy, action: string): string[] {
  const spellsOut = (granted: string): boolean => granted.replace(/\*$/, '').toLowerCase() === action.toLowerCase();
  return statementsAllowing(policy, action)
    .filter(({ actions }) => actions.values.some(spellsOut))
    .flatMap(({ resources }) => resources?.values ?? []);
}

/** Whether the policy has an Allow that is meant for the service. */
export function hasAllowFor(policy: Policy, service: string): boolean {
  return policy.filter(isKnown).some(({ effect, principals }) => {
    const { Service = [], AWS = [] } = principals?.values ?? {};
    return effect === 'Allow' && (Service.includes(service) || AWS.includes('*'));
  });
}

/** The resources that the policy's Allow statements name, whatever their actions. */
export function resourcesAllowed(policy: Policy): string[] {
  return policy.filter(isKnown).flatMap(({ effect, resources }) => (effect === 'Allow' && resources?.values) || []);
}
