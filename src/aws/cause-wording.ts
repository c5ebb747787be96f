/** The one place where a cause becomes text. */
import { Cause, Referent, ScalarType } from './cause';
import { METADATA_KEY } from './sqs/metadata';
import { formatDuration } from '../common/duration';

type Wording = { readonly [K in Cause['kind']]: (cause: Extract<Cause, { kind: K }>) => string };

/** A clause that can follow "not checked:", such as "parameter Env has no default". */
export function describeCause(cause: Cause): string {
  const describe = WORDING[cause.kind] as (cause: Cause) => string;
  return describe(cause);
}

function describeReferent(referent: Referent): string {
  if (referent.type === 'output') return `the output ${referent.name} of the stack ${referent.stack}`;
  return referent.type === 'resource' ? referent.name : `the ${referent.type} ${referent.name}`;
}

const SCALAR_TYPES: Readonly<Record<ScalarType, string>> = {
  text: 'text',
  number: 'a number',
  boolean: 'true or false',
};

const WORDING: Wording = {
  // A value in a template that is not known before deployment, or is written wrongly.
  parameter: ({ name }) => `parameter ${name} has no default`,
  'ssm-parameter': ({ name }) => `parameter ${name} is read from SSM at deployment`,
  'previous-value': ({ name }) => `parameter ${name} keeps the value that is deployed (UsePreviousValue)`,
  'dynamic-reference': ({ reference }) => `${reference} is read at deployment`,
  'deploy-time-value': ({ expression }) => `${expression} is not known until deployment`,
  'deploy-time-function': ({ name }) => `${name} is worked out at deployment`,
  'deploy-time-resource': ({ logicalId }) => `${logicalId} gives its value at deployment`,
  'generated-name': () => 'it depends on a name that is chosen at deployment',
  'unnamed-account': () => 'it depends on the account, which the stack does not name',
  'unnamed-region': () => 'it depends on the Region, which the stack does not name (give --region)',
  'notification-topics': () => "the stack's notification topics are chosen at deployment",
  'group-from-request': () => 'the message group comes from the request',
  'replace-policy-changes': () => 'its UpdateReplacePolicy changes in the same deployment',
  outside: ({ target }) => `${describeReferent(target)} is not in these templates`,
  ambiguous: ({ target }) => `${describeReferent(target)} is in several of these templates`,
  'not-created': ({ logicalId }) => `${logicalId} is not created, as its condition is false`,
  'undeclared-name': ({ name }) => `the template has no parameter or resource ${name}`,
  'undeclared-condition': ({ name }) => `the template has no condition ${name}`,
  'missing-map-entry': ({ map, topKey, secondKey }) => `the mapping ${map} has no entry ${topKey}.${secondKey}`,
  'circular-reference': ({ cycle }) => `${cycle[0]} depends on itself: ${cycle.join(' → ')}`,
  'unusable-arguments': ({ name }) => `${name} cannot use the arguments that it is given`,
  'empty-negation': () => 'Fn::Not has no condition',
  'condition-not-boolean': () => 'a condition is neither true nor false',
  'wrong-type': ({ property, expected, found }) =>
    `${property} must be ${SCALAR_TYPES[expected]}, not ${JSON.stringify(found)}`,
  'wrong-choice': ({ property, choices, found }) =>
    `${property} must be ${choices.slice(0, -1).join(', ')} or ${choices.at(-1)}, not ${found}`,
  'redrive-without-target': () => 'RedrivePolicy has no deadLetterTargetArn',
  'pattern-not-object': () => 'a filter policy or event pattern is not a JSON object',

  // A piece of a template that could not be read at all.
  macro: ({ name }) => `the macro ${name} runs only at deployment, and may change any resource`,
  'inline-macro': ({ name }) => `the macro ${name} (Fn::Transform) runs only at deployment`,
  module: ({ type }) => `the module ${type} is expanded only at deployment`,
  'remote-nested-stack': () => "the nested stack's template is not a local file",
  'stack-set': () => 'the template of a stack set is not read',
  'loop-without-transform': ({ name }) => `${name} needs the transform AWS::LanguageExtensions`,
  'loop-not-expanded': ({ name, because }) => `${name} is not expanded, as ${describeCause(because)}`,
  'unknown-function': ({ name }) => `${name} is not a CloudFormation function`,
  'unknown-sam-event': ({ name }) => `the event ${name} has no Type that SAM is known to have, such as SQS`,
  'use-not-understood': ({ type, queue }) => `what this ${type} does with ${queue} is not known`,
  'use-undecided': ({ queue, because }) => `whether it may use ${queue}, as ${describeCause(because)}`,
  'use-without-grant': ({ queue }) => `it is handed ${queue}, which its role cannot use; it may have no need to`,
  'no-own-role': () => 'it has no role of its own',
  'production-unreadable': ({ problem }) => `the templates cannot be read with their production values: ${problem}`,
  'build-variable': ({ variable }) => `a build step has yet to fill in variables such as ${variable}`,
  monitor: ({ type }) => `${type} may watch queues that it does not name, and cannot be evaluated`,
  'set-up-by': ({ resource, queue }) => `${resource} is handed ${queue}, and what it sets up is not in these templates`,
  'stray-property': ({ property }) =>
    `${property} is not a known property of a queue; if it is misspelt, the deploy fails`,

  // Something that an AWS account did not tell, or told but that may not be used.
  'no-echo': ({ name }) => `parameter ${name} is NoEcho, so its deployed value is not read`,
  'may-be-secret': ({ subject }) => `${subject} may hold a NoEcho or secure value, so it is not used`,
  'call-denied': ({ permission, subject }) => `the permission ${permission} is missing for ${subject}`,
  'call-failed': ({ action, subject, error }) => `${action} failed for ${subject} (${error})`,
  'not-in-account': ({ subject }) => `${subject} was not found in the account`,
  'changed-since-deploy': ({ subject }) => `${subject} has changed, and the value that was deployed is not known`,
  'stack-unsettled': ({ stack, status }) => `${stack} is in ${status}, so its resources may differ from its template`,
  'stack-not-deployed': ({ stack, status }) => `the stack ${stack} is in ${status}, so it has no resources`,
  'not-reached': ({ stack, root }) => `${stack} is nested in ${root}, which could not be read down to it`,
  'live-not-compared': ({ setting }) => `its deployed ${setting} is not fully known, so a change by hand is not seen`,
  'live-differs': ({ setting }) =>
    `its ${setting} was changed outside CloudFormation, and only the template's is judged`,
  'live-not-read': () => 'its live settings are not read, so the update may undo a change made by hand',
  'stack-is-new': ({ stack }) => `${stack} is a new stack, so if it had another name, its old queues are left behind`,
  'live-body-filter': () => 'a subscriber filters on the body, which may keep alarms out',

  // An IAM policy that cannot be evaluated.
  'boundary-unread': ({ because }) => `what its permissions boundary allows, as ${describeCause(because)}`,
  'no-role': () => 'the template gives no role',
  'unplaced-permission': ({ name }) => `it is not known which function ${name} is for`,
  'policy-without-statement': () => 'the policy has no Statement',
  'policy-set-by-code': ({ setter, target }) => `${setter} may set the policy of ${target} when it runs`,
  'statement-without-effect': () => 'a policy statement has no Effect of Allow or Deny',
  'statement-without-action': () => 'a policy statement has no Action',
  'condition-key': ({ key }) => `the policy tests ${key}, which depends on the request`,
  'condition-operator': ({ operator }) => `the policy uses the operator ${operator}, which is not modelled`,
  'condition-on-region': ({ expected }) => `the policy asks for ${expected}, and the stack names no Region`,
  'undecided-match': ({ pattern, value }) => `whether ${pattern} covers ${value} is decided at deployment`,

  // An alarm that cannot be evaluated.
  'alarm-lacks': ({ property }) => `the alarm has no ${property}`,
  'no-fixed-threshold': () => 'the alarm has no fixed Threshold',
  'no-returned-metric': () => 'none of the Metrics has ReturnData',
  'no-metric': () => 'it reads no metric',
  'invalid-period': () => 'CloudWatch does not allow its period',
  'unmodelled-metric': ({ namespace, metricName }) => `the metric ${namespace} ${metricName} is not modelled`,
  'unmodelled-statistic': ({ statistic }) => `the statistic ${statistic} is not modelled`,
  'unmodelled-comparison': ({ comparison }) => `the comparison ${comparison} is not modelled`,
  'unreadable-expression': ({ expression, because }) =>
    `the expression ${expression} cannot be evaluated, as ${describeCause(because)}`,

  // What is wrong inside a metric-math expression or a composite alarm's rule.
  'unexpected-token': ({ token }) => `${token} is unexpected`,
  'missing-token': ({ token }) => `${token} is missing`,
  'unexpected-end': () => 'it ends too early',
  'too-many-tokens': ({ limit }) => `it has more than ${limit} tokens`,
  'too-many-expressions': ({ limit }) => `an alarm has more than ${limit} expressions`,
  'too-deep': ({ limit }) => `it is nested more than ${limit} deep`,
  'undefined-id': ({ id }) => `${id} is not defined`,
  'circular-id': ({ id }) => `${id} refers to itself`,
  'unmodelled-function': ({ name }) => `${name} is not modelled`,
  'wrong-arguments': ({ name }) => `${name} has the wrong arguments`,
  'not-a-state': ({ state }) => `${state} is not an alarm state`,

  // A question that a rule cannot answer from the templates.
  'alarm-may-watch': ({ alarm, because }) =>
    `whether ${alarm} watches this queue${because ? `, as ${describeCause(because)}` : ''}`,
  'off-by-default': ({ part, parameter }) => `${part} may tell someone unless ${parameter} is left at its default`,
  'schedule-across-regions': ({ target }) =>
    `${target} is in another Region, and AWS does not say whether a schedule can send there`,
  'dead-letter-source': ({ queue }) =>
    `what fills ${queue} is not in these templates, and its alarm counts sends but not what a redrive policy moves`,
  'anomaly-band': ({ alarm }) => `${alarm} compares with an anomaly band`,
  'foreign-metric': ({ alarm, namespace, metricName }) => `${alarm} also depends on ${namespace} ${metricName}`,
  'rule-may-match-alarm': ({ rule, alarm }) => `whether the rule ${rule} matches the state changes of ${alarm}`,
  'no-processing-time': ({ hasConsumer }) => {
    const because = hasConsumer
      ? 'the templates do not say how long its consumer takes'
      : 'no consumer is in these templates';
    return `the visibility timeout, as ${because} (set processingTimeSeconds under Metadata.${METADATA_KEY})`;
  },

  // Something that an emulation assumed or left out.
  'setting-assumed': ({ setting, because }) => `${setting} is unknown: ${describeCause(because)}`,
  'access-assumed': ({ action, because }) => `access to ${action} is unknown: ${describeCause(because)}`,
  'existence-assumed': ({ because }) => `it is taken to exist, although ${describeCause(because)}`,
  'alarm-not-evaluated': ({ because }) => `the alarm is not evaluated: ${describeCause(because)}`,
  'child-alarm-outside': ({ name }) => `the alarm ${name} is not in these templates, and is taken to be OK`,
  'dead-letter-queue-outside': () => 'its dead-letter queue is not in these templates',
  'poller-not-run': ({ poller, missing }) => `the ${poller} does not run: its ${missing} is not in these templates`,
  'property-not-applied': ({ property }) => `its ${property} is not applied`,
  'pipe-transform-skipped': () => "the pipe's enrichment and input template are not applied",
  'target-not-run': () => 'it was sent a message, and is not emulated; aws.target(…).handle(…) stands in for it',
  'event-without-handler': () => 'the function was sent one while it had no handler, so nothing ran',
  'invalid-filter': ({ awsMessage }) => `its filter is invalid and is ignored: ${awsMessage}`,
  'bucket-filter-assumed': () => 'its event types or its key filter are unknown, so the target is notified',
  'variable-stand-in': ({ value }) => `it is ${value} until it is deployed, so the handler gets a stand-in`,
  'service-not-emulated': ({ service }) => `it calls ${service}, which is not emulated; the call was refused`,
  'untold-resource': () => 'the call does not tell which resource of the templates it is for',
  'untold-permission': () => 'we cannot tell which permission the call needs',
  'stored-stand-in': ({ name }) => `the value of ${name} is not known until it is deployed, so it got a stand-in`,
  'stream-not-emulated': ({ table }) => `it writes to ${table}, whose stream has a reader but is not emulated`,
  'function-not-run': ({ name }) => `it invokes ${name}, which has no handler here`,
  'count-capped': ({ limit }) => `alarms count a value of this metric at most ${limit} times`,
  'host-not-emulated': ({ host }) => `it connects to ${host}; the call was refused`,
  'own-endpoint': ({ variable }) => `${variable} sends its calls past the emulator, so its role is not checked there`,
  'io-still-open': ({ seconds }) =>
    `real I/O was still open after ${formatDuration(seconds)} (ioLimit), so the clock moved on without it`,
  'deploy-refused': ({ finding }) => `AWS would refuse to deploy it. ${finding}`,

  // What leaves a drill's verdict open, or keeps a part from being drilled.
  'unknown-setting': ({ part, setting, because }) =>
    `the ${setting} of ${part} is unknown, as ${describeCause(because)}`,
  'may-not-exist': ({ part, because }) => `${part} may not be created, as ${describeCause(because)}`,
  'caveat-on': ({ part, because }) => `for ${part}, ${describeCause(because)}`,
  'may-hold-alarms': ({ part, because }) => `${part} may hold alarms: ${describeCause(because)}`,
  'alarms-made-elsewhere': () => 'the settings say that its alarms are made elsewhere, and those cannot be run here',
  'alarms-elsewhere': () => 'the stack has no alarm on a queue, and its alarms may be made elsewhere',
  'policy-elsewhere': ({ resource }) => `the policy of a named or exported ${resource} may be in another template`,
  'subscribers-elsewhere': ({ topic }) => `${topic} has no subscriber here, but another template can refer to it`,
  'topic-outside': ({ topic }) => `${topic} is not in these templates, so its subscribers are unknown`,
  'queue-outside': ({ queue }) => `its queue, ${queue}, is not in these templates`,
  'rival-policies': ({ topic, count }) => `${topic} has ${count} policies, of which only the last written counts`,
  'alarm-rule-not-run': () => 'the drill does not follow an alarm through a rule to its targets',
  'function-alarm-not-run': ({ alarm }) => `${alarm} may fire on the function's own failures, which are not run`,
  'consumer-may-tell': ({ consumer }) => `the code of ${consumer} may tell someone`,
  'filter-beyond-drill': ({ consumer }) => `the filter of ${consumer} reads fields that the drill cannot choose`,
  'no-passing-message': ({ subscription }) =>
    `no message could be made up that passes the filter policy of ${subscription}`,
  'unknown-pace': ({ visibilityTimeout }) => {
    const length = visibilityTimeout === undefined ? '' : `${formatDuration(visibilityTimeout)} `;
    return `the templates do not say whether a message is done within the ${length}visibility timeout`;
  },
  'no-side-effect-seen': () => 'no side effect was seen, so none could be seen twice',
  'code-cannot-run': ({ consumer, explanation }) =>
    `the code of ${consumer} cannot run here. ${explanation.replace(/\.$/, '')}`,
  'code-not-loaded': ({ consumer, error }) => `the code of ${consumer} does not load here: ${error}`,
  'sample-rejected': ({ consumer, queue, failure, defaultBody }) =>
    defaultBody === undefined
      ? `${consumer} processed none of the messages exported for ${queue}. On the first, it ${failure}`
      : `${queue} has no sample message, and ${consumer} rejects the made-up ${defaultBody}: it ${failure}`,
  'code-failed-on-stand-in': ({ failure, because }) => `it ${failure}; and ${describeCause(because)}`,
  'code-not-tried': ({ because }) => `a model stood in for the code${because ? `, as ${describeCause(because)}` : ''}`,
  'no-poison-known': () => 'it accepts even a body that is not JSON',
  'traffic-ended': ({ seconds }) =>
    `the traffic ended after ${formatDuration(seconds)}, and more might set off an alarm`,
  'load-ended': ({ seconds }) =>
    `the load ended after ${formatDuration(seconds)}, before a message could use up its receives`,
  'run-too-long': () => 'the run would be too long',
  'nothing-processed': () => 'the queue does not process even a healthy message',
  'stack-refused': ({ part, isDeployed }) =>
    `AWS would refuse to deploy this stack ${isDeployed ? 'again ' : ''}over ${part}`,
  'nothing-fails-into': () => 'it is there for failures, but nothing that the drills can run fails into it',
};
