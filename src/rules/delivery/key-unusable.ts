import { manualStep, setTo } from '../../fixes';
import { malformedKeyOf } from '../../topology';
import { isOnlyRedriveTarget, SYMMETRIC_KEY } from '../../topology/access/unusable-keys';
import { known } from '../../topology/fault';
import { defineRule } from '../rule';

export const keyUnusable = defineRule({
  id: 'key-unusable',
  severity: 'error',
  impact: 'broken',
  drill: 'delivery',
  summary: 'The key of a queue or topic is missing, disabled or not symmetric',
  explanation:
    'Every send fails. This is a warning on a queue that receives only dead letters, since SQS does not encrypt ' +
    'those again.',
  on: ['queue', 'topic'],
  *judge(resource, topology) {
    const isSpared = isOnlyRedriveTarget(resource, topology);
    const grade = isSpared ? ({ severity: 'warning', impact: 'margin' } as const) : {};
    const exception = isSpared ? " Dead letters still arrive, since they keep their source's encryption." : '';
    const consequence = `so nothing can be sent to ${resource.label}.${exception}`;
    const malformed = malformedKeyOf(resource);
    if (malformed !== undefined) {
      return yield {
        ...grade,
        part: resource,
        setting: `${resource.kind}.key`,
        reason: `The key is given as the text "${malformed}", which is no key's id, ARN or alias, ${consequence}`,
        fix: manualStep('refer-to-key'),
      };
    }
    const key = topology.keyOf(resource);
    if (!key) return;
    const common = { ...grade, part: key, related: [resource] };
    if (!known(key.enabled)) {
      yield {
        ...common,
        setting: 'key.enabled',
        reason: `The key ${key.label} is disabled, ${consequence}`,
        fix: setTo('key.enabled', true),
      };
    } else if (known(key.spec) !== SYMMETRIC_KEY) {
      yield {
        ...common,
        setting: 'key.spec',
        reason: `The key ${key.label} is of the kind ${key.spec}, ${consequence}`,
        fix: manualStep('use-symmetric-key'),
      };
    }
  },
});
