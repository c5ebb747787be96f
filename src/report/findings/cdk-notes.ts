/** What is said once about the findings of a CDK app. */
import { firstFew, plural, printable } from '../../common/text';
import { adoptionCures } from '../../cures/adoption';
import { constructOf } from '../../fixes';
import { Finding } from '../../rules';
import { isDeployed } from '../../topology/part';

const MOST_QUEUES = 5;

/** Empty unless the constructs cure several findings of a queue at once. */
export function adoptionNote(findings: readonly Finding[]): string {
  const cures = adoptionCures(findings);
  if (cures.length === 0) return '';
  const cured = new Set(cures.flatMap((cure) => cure.findings));
  const rules = new Set([...cured].map(({ rule }) => rule));
  const queues = firstFew(
    cures.map(({ queue }) => printable(queue.label)),
    MOST_QUEUES,
  );
  return [
    `One change cures ${plural(cured.size, 'finding')} of ${queues}: ${[...rules].join(', ')}.`,
    "  Add `new SafeQueueAdoption(this, 'Adoption')` to each stack, which replaces no queue.",
    '  Or write `new SafeQueue` for `new sqs.Queue`, and drop any `removalPolicy: RemovalPolicy.DESTROY`.',
    '  Either way, QueueAlerts says whom the new alarms tell.',
  ].join('\n');
}

/** Empty unless there are findings on constructs, and none of them has a line of the app. */
export function sourceLinesNote(findings: readonly Finding[]): string {
  const ofApp = findings.filter(({ part }) => constructOf(part));
  if (ofApp.length === 0 || ofApp.some(({ part }) => part.source.code?.())) return '';
  const isAlone = ofApp.some(({ part }) => part.source.standalone);
  const gain = isAlone
    ? 'the lines of your CDK code, and which constructs a library creates'
    : 'the lines of your code';
  return `To see ${gain}, run "CDK_DEBUG=true npx cdk synth" and check cdk.out in that project.`;
}

/** Empty unless there are findings on a deployed CDK app, whose acknowledgements are not in its templates. */
export function acknowledgementsNote(findings: readonly Finding[]): string {
  if (!findings.some(({ part }) => isDeployed(part) && constructOf(part))) return '';
  return 'What the app acknowledges is not deployed, unless SafeQueueChecks has writeSuppressionsToCloudFormation.';
}
