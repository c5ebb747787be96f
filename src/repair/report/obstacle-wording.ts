import { Builder, Obstacle } from '../obstacle';

const LIMITS = { resources: '500 resources', bytes: '1 MB' };

const INSTEAD: Readonly<Record<Builder, string>> = {
  cdk:
    'CDK writes this template, so change the app. SafeQueue in place of sqs.Queue, or SafeQueueAdoption for a stack ' +
    'that is deployed, cures most findings at once.',
  sam: 'SAM writes this template, so run --fix on the template that it was built from.',
  serverless: 'The Serverless Framework writes this template, so make the changes in serverless.yml.',
  'aws-cli': 'This is a copy of a deployed template, so run --fix on its source.',
};

/** Why a finding was left, and what would settle it, in whole sentences. */
export function describeObstacle(obstacle: Obstacle): string {
  switch (obstacle.kind) {
    case 'needs-decision':
      return 'The fix takes a decision that the template does not settle.';
    case 'needs-handler-change':
      return 'The fix needs a change to a handler.';
    case 'needs-replacement':
      return 'The fix would rename or replace a resource.';
    case 'switched-off':
      return 'The template switches this off, which may be on purpose.';
    case 'runs-alone':
      return 'The fix would run the function twice at once, and its handler may rely on running alone.';
    case 'no-alert-target':
      return (
        'The fix needs an alarm, and no alarm in the template names a topic to tell. ' +
        'Add --alerts-to with an e-mail address or the ARN of a topic.'
      );
    case 'no-alert-address':
      return 'The topic needs a subscriber. Add --alerts-to with an e-mail address.';
    case 'alerts-in-other-region':
      return `An alarm can tell only a topic in its own Region. Give --alerts-to a topic in ${obstacle.region}.`;
    case 'no-policy':
      return 'The fix needs a first policy on the resource, which would overwrite any that was set elsewhere.';
    case 'not-plain':
      return `${obstacle.property} comes from a parameter or a function, or is not the list or map that the fix needs.`;
    case 'shared-anchor':
      return `${obstacle.property} is shared through a YAML anchor, so a change could reach other resources.`;
    case 'not-written':
      return `${obstacle.label} is not a resource of its own in the template. Declare it as one, and run --fix again.`;
    case 'out-of-reach':
      return `The fix must refer to ${obstacle.label}, and the template has no safe way to.`;
    case 'build-output':
      return INSTEAD[obstacle.builder];
    case 'not-writable':
      return 'The file is read-only.';
    case 'not-utf8':
      return 'The file has bytes that are not UTF-8, which an edit could damage. Save it as UTF-8.';
    case 'unusual-layout':
      return 'The file is laid out in a way that cannot be edited safely here.';
    case 'over-limit':
      return `The template would pass CloudFormation's limit of ${LIMITS[obstacle.limit]}. Split the stack.`;
    case 'not-cured':
      return 'The fix was tried, and did not cure the finding.';
    case 'new-finding': {
      const { finding, because } = obstacle;
      const sentence = `The fix would bring a new finding, ${finding.rule}: ${finding.message}`;
      if (finding.rule.startsWith('alarm-topic-')) return `${sentence} Repair that topic, or add --alerts-to.`;
      return because ? `${sentence} That one would be left too. ${describeObstacle(because)}` : sentence;
    }
    case 'unsafe-change':
      return `diff finds the fix unsafe: ${obstacle.change.message}`;
  }
}
