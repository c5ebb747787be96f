import { deniedClause } from './attempt';
import { authorize, isDenied } from '../../aws/iam/access';
import { isKnown, Value } from '../../aws/unknown';
import { manualStep } from '../../fixes';
import { Fault } from '../fault';
import { Route } from '../messaging';
import { Topology } from '../topology';

const INVOKE = 'lambda:InvokeFunction';

/** Why a topic or rule may not invoke its function. Undefined when it may, and for every other route. */
export function invocationFault(topology: Topology, route: Route): Value<Fault | undefined> {
  if (!route.functionGuard) return undefined;
  const caller = topology.caller(route.sender, route.producerArn);
  const access = authorize(caller, INVOKE, route.functionGuard);
  if (!isDenied(access)) return isKnown(access) ? undefined : access;

  const fn = topology.labelOf(route.targetArn);
  const invoked = route.functionGuard.arn === route.targetArn ? fn : `the alias or version of ${fn}`;
  return {
    part: route,
    related: [topology.find('function', route.targetArn)],
    aspect: 'invocation',
    reason:
      `${deniedClause(caller, [INVOKE], false, topology)} on ${invoked} ` +
      `for ${topology.labelOf(route.producerArn)}, so nothing is delivered.`,
    fix: manualStep('permit-invocation'),
  };
}
