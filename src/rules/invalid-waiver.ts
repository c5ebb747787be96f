import { defineRule, Rule } from './rule';
import { PACK_NAME, ruleIdIn } from './waivers';
import { manualStep } from '../fixes';

const ID = 'invalid-waiver';

/** Takes the other rules, since it has to know their ids. */
export function invalidWaiver(rules: readonly Rule[]): Rule {
  const ids = new Set([ID, ...rules.map(({ id }) => id)]);
  return defineRule({
    id: ID,
    severity: 'warning',
    impact: 'margin',
    summary: 'A waiver names a rule that does not exist',
    explanation: 'It has no effect. Check the spelling of the rule.',
    on: ['queue', 'topic', 'route', 'function', 'mapping', 'pipe', 'policy', 'role', 'key', 'alarm', 'composite-alarm'],
    *judge(part) {
      for (const { rule } of part.waivers) {
        const id = ruleIdIn(rule);
        if (ids.has(id) || !isMeantForUs(rule)) continue;
        yield {
          part,
          aspect: id,
          reason: `The waiver names "${id}", which is not a rule.`,
          fix: manualStep('correct-waiver'),
        };
      }
    },
  });
}

/** Other packs' ids have capitals, as in `AwsSolutions-SQS3`. */
function isMeantForUs(rule: string): boolean {
  return rule.includes(PACK_NAME) || /^[a-z-]*$/.test(rule);
}
