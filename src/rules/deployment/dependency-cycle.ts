import { dependencyCycleErrors } from '../../topology/deploy-errors/cycles';
import { failsDeploy, Rule } from '../rule';

export const dependencyCycle: Rule = {
  id: 'dependency-cycle',
  severity: 'error',
  impact: 'broken',
  drill: 'delivery',
  summary: 'Resources refer to each other in a cycle',
  explanation:
    'CloudFormation cannot order them. Usually a key or policy names a topic or bucket that itself depends on it.',
  yieldsTo: ['redrive-cycle'],
  run: (topology) =>
    dependencyCycleErrors(topology).map((error) => ({ judged: error.part, result: failsDeploy(error) })),
};
