import { parseArn } from '../../aws/arn';
import { differIn } from '../../aws/location';
import { isOptInRegion } from '../../aws/sns/principal';
import { isKnown, Unknown } from '../../aws/unknown';
import { manualStep } from '../../fixes';
import { Route, Subscription, Topology } from '../../topology';
import { DenialFault, routeDenial } from '../../topology/access/denials';
import { invocationFault } from '../../topology/access/invocations';
import { isTriedAtDeployment } from '../../topology/deploy-errors/routes';
import { grantedTargetsOf } from '../../topology/producers';
import { deniedSo } from '../elsewhere';
import { defineRule } from '../rule';

const DELIVERIES = { consequence: 'nothing is delivered', impact: 'broken' } as const;
const FAILED_DELIVERIES = { consequence: 'failed deliveries are discarded', impact: 'lost' } as const;
const FAILED_EVENTS = { consequence: 'the events that the function fails on are discarded', impact: 'lost' } as const;

export const deliveryDenied = defineRule({
  id: 'delivery-denied',
  severity: 'error',
  impact: 'broken',
  drill: 'delivery',
  summary: 'A policy or key stops a producer from reaching its target or dead-letter queue',
  explanation:
    "The stack deploys, but nothing arrives. SNS and EventBridge need an Allow in the target's policy, and cannot " +
    'use an AWS managed key. A customer managed key must grant kms:GenerateDataKey and kms:Decrypt. A function ' +
    'needs an AWS::Lambda::Permission.',
  on: ['route'],
  *judge(route, topology) {
    if (route.via === 'subscription' && joinsOptInRegions(route)) {
      return yield {
        part: route,
        related: [topology.find('queue', route.targetArn)],
        reason:
          `${topology.labelOf(route.producerArn)} and ${topology.labelOf(route.targetArn)} ` +
          'are in two opt-in Regions, between which SNS does not deliver.',
        fix: manualStep('avoid-two-opt-in-regions'),
      };
    }
    if (route.via === 'schedule' && differIn('region', route.producerArn, route.targetArn)) {
      yield new Unknown({ kind: 'schedule-across-regions', target: topology.labelOf(route.targetArn) });
    }
    const refusal = invocationFault(topology, route);
    if (refusal) yield refusal;
    const toTarget = route.via === 'on-failure' ? FAILED_EVENTS : DELIVERIES;
    const paths = [
      { arn: route.targetArn, ...toTarget },
      { arn: route.deadLetterArn, ...FAILED_DELIVERIES },
    ];
    for (const { arn, consequence, impact } of paths) {
      const denial = typeof arn === 'string' ? routeDenial(topology, route, arn) : arn;
      if (!isKnown(denial)) {
        yield denial;
      } else if (denial && !isTriedAtDeployment(route, denial) && !isFaultOfGrant(route, denial, topology)) {
        yield deniedSo(denial, consequence, topology, impact);
      }
    }
  },
});

/** Whether a state machine's role is granted the send but not its key, which `producer-cannot-encrypt` reports. */
function isFaultOfGrant(route: Route, { by }: DenialFault, topology: Topology): boolean {
  if (by !== 'key' || !('isWorkflowStep' in route && 'roleArn' in route.sender)) return false;
  const role = topology.find('role', route.sender.roleArn);
  return role !== undefined && grantedTargetsOf(role, topology).some(({ arn }) => arn === route.targetArn);
}

function joinsOptInRegions({ producerArn, targetArn }: Subscription): boolean {
  return (
    differIn('region', producerArn, targetArn) &&
    [producerArn, targetArn].every((arn) => isOptInRegion(parseArn(arn)!.region))
  );
}
