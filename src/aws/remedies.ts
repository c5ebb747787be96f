/** What the user can do about an unknown that leaves a check or a drill open. */
import { Cause, rootCause } from './cause';
import { METADATA_KEY } from './sqs/metadata';
import { placeholder, showPlaceholders, Unknown } from './unknown';

/** How a name shows a Region that the stack leaves open. */
const OPEN_REGION = showPlaceholders(placeholder('Region'));
/** How an ARN shows when all of it is left open, by a parameter, a condition or an import. */
const OPEN_ARN = /^\$\{\w+\}$/;

const ADVICE = {
  region: 'Set it with --region.',
  template: 'Give that template too.',
  'parameter-or-template': 'Set the parameters that choose it with --parameter, or give the template that has it.',
  'template-or-complete': 'Give that template too, or add --complete if there is none.',
  'template-or-paging':
    'Give that template too, or name the topic under outside.pagingTopics in cdk-safe-queues.yaml if it pages someone.',
  'processing-time': 'Give its time with --processing-time SECONDS.',
  'side-effects': 'List them with the sideEffects option.',
  samples: 'Give a body that it can process with --samples FILE, or under queues.NAME.samples in cdk-safe-queues.yaml.',
  poison: 'Give a body that it cannot process under queues.NAME.poison in cdk-safe-queues.yaml.',
  'real-value': 'Give the value in cdk-safe-queues.yaml.',
  forward: 'Send that service to a local emulator with --forward URL.',
  'real-rate': 'Give the real load with --rate.',
  'smaller-load': 'Give a smaller --burst or --rate.',
  'fix-deploy': 'Fix that first.',
  'stated-time': `Set processingTime in cdk-safe-queues.yaml, or processingTimeSeconds under Metadata.${METADATA_KEY}.`,
  'local-template': 'Give the template as it was before packaging, when TemplateURL is a local path.',
  'processed-template': 'Check the output of "aws cloudformation get-template --template-stage Processed".',
  'built-template': 'Check the template that the build writes.',
  account: 'Name the account in the env of a CDK stack.',
  'correct-template': 'Correct the template, which AWS may refuse too.',
} as const;

export type Remedy = keyof typeof ADVICE | { readonly parameter: string };

/** A sentence for each different remedy. */
export function adviceOn(unknowns: readonly Unknown[]): string[] {
  const remedies = unknowns.flatMap(({ cause }) => remedyFor(cause) ?? []);
  const isImplied = (remedy: Remedy): boolean => remedy === 'template' && remedies.includes('template-or-complete');
  const sentences = remedies.filter((remedy) => !isImplied(remedy)).map(describeRemedy);
  return [...new Set(sentences)];
}

export function describeRemedy(remedy: Remedy): string {
  return typeof remedy === 'string' ? ADVICE[remedy] : describeParameters([remedy.parameter]);
}

export function describeParameters(names: readonly string[]): string {
  const flags = names.map((name) => `--parameter ${name}=VALUE`);
  return `Set ${names.length === 1 ? 'it' : 'them'} with ${flags.join(' ')}.`;
}

/** Undefined when nothing that the user can give or change would settle it. */
export function remedyFor(outermost: Cause): Remedy | undefined {
  const cause = rootCause(outermost);
  switch (cause.kind) {
    case 'parameter':
    case 'ssm-parameter':
    case 'previous-value':
    case 'no-echo':
      return { parameter: cause.name };
    case 'off-by-default':
      return { parameter: cause.parameter };
    case 'unnamed-region':
    case 'condition-on-region':
      return 'region';
    case 'deploy-time-value':
      return cause.expression.includes(OPEN_REGION) ? 'region' : undefined;
    case 'undecided-match':
      return [cause.pattern, cause.value].some((name) => name.includes(OPEN_REGION)) ? 'region' : undefined;
    case 'outside':
      return OPEN_ARN.test(cause.target.name) ? 'parameter-or-template' : 'template';
    case 'topic-outside':
      return 'template-or-paging';
    case 'alarms-elsewhere':
    case 'policy-elsewhere':
    case 'subscribers-elsewhere':
      return 'template-or-complete';
    case 'unknown-pace':
      return 'processing-time';
    case 'no-side-effect-seen':
      return 'side-effects';
    case 'sample-rejected':
      return 'samples';
    case 'stored-stand-in':
    case 'variable-stand-in':
      return 'real-value';
    case 'no-poison-known':
      return 'poison';
    case 'service-not-emulated':
      return 'forward';
    case 'traffic-ended':
      return 'real-rate';
    case 'run-too-long':
      return 'smaller-load';
    case 'stack-refused':
      return 'fix-deploy';
    case 'no-processing-time':
      return 'stated-time';
    case 'remote-nested-stack':
      return 'local-template';
    case 'macro':
    case 'inline-macro':
    case 'module':
      return 'processed-template';
    case 'build-variable':
      return 'built-template';
    case 'unnamed-account':
      return 'account';
    case 'undeclared-name':
    case 'undeclared-condition':
    case 'missing-map-entry':
    case 'circular-reference':
    case 'unusable-arguments':
    case 'wrong-type':
    case 'wrong-choice':
    case 'loop-without-transform':
    case 'unknown-function':
    case 'unknown-sam-event':
    case 'stray-property':
    case 'no-role':
      return 'correct-template';
    default:
      return undefined;
  }
}
