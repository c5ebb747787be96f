/**
 * Why something is not known. Code decides by a cause's `kind` and fields; `cause-wording.ts` puts it into words.
 * A cause is plain data, and `because` leads to the cause behind it.
 */
export type Cause = Readonly<
  | TemplateCause
  | UnreadCause
  | AccountCause
  | PolicyCause
  | AlarmCause
  | ExpressionCause
  | RuleCause
  | EmulatorCause
  | DrillCause
>;

/** Something that a template refers to. */
export type Referent = Readonly<
  | { type: 'resource' | 'key' | 'role' | 'group' | 'managed policy' | 'export'; name: string }
  | { type: 'output'; name: string; stack: string }
>;

export type ScalarType = 'text' | 'number' | 'boolean';

/** A value in a template that is not known before deployment, or is written wrongly. */
type TemplateCause =
  | { kind: 'parameter'; name: string }
  | { kind: 'ssm-parameter'; name: string }
  | { kind: 'previous-value'; name: string }
  | { kind: 'dynamic-reference'; reference: string }
  | { kind: 'deploy-time-value'; expression: string }
  | { kind: 'deploy-time-function'; name: string }
  | { kind: 'deploy-time-resource'; logicalId: string }
  | { kind: 'generated-name' }
  | { kind: 'unnamed-account' }
  | { kind: 'unnamed-region' }
  | { kind: 'notification-topics' }
  | { kind: 'group-from-request' }
  | { kind: 'replace-policy-changes' }
  | { kind: 'outside'; target: Referent }
  | { kind: 'ambiguous'; target: Referent }
  | { kind: 'not-created'; logicalId: string }
  | { kind: 'undeclared-name'; name: string }
  | { kind: 'undeclared-condition'; name: string }
  | { kind: 'missing-map-entry'; map: string; topKey: string; secondKey: string }
  | { kind: 'circular-reference'; cycle: readonly string[] }
  | { kind: 'unusable-arguments'; name: string }
  | { kind: 'empty-negation' }
  | { kind: 'condition-not-boolean' }
  | { kind: 'wrong-type'; property: string; expected: ScalarType; found: string }
  | { kind: 'wrong-choice'; property: string; choices: readonly string[]; found: string }
  | { kind: 'redrive-without-target' }
  | { kind: 'pattern-not-object' };

/** A piece of a template that could not be read at all. */
type UnreadCause =
  | { kind: 'macro'; name: string }
  | { kind: 'inline-macro'; name: string }
  | { kind: 'module'; type: string }
  | { kind: 'remote-nested-stack' }
  | { kind: 'stack-set' }
  | { kind: 'build-variable'; variable: string }
  | { kind: 'monitor'; type: string; reach: 'stack' | 'any-stack' }
  | { kind: 'production-unreadable'; problem: string }
  | { kind: 'loop-without-transform'; name: string }
  | { kind: 'loop-not-expanded'; name: string; because: Cause }
  | { kind: 'unknown-function'; name: string }
  | { kind: 'unknown-sam-event'; name: string }
  | { kind: 'use-not-understood'; type: string; queue: string }
  | { kind: 'use-undecided'; queue: string; because: Cause }
  | { kind: 'use-without-grant'; queue: string }
  | { kind: 'no-own-role' }
  | { kind: 'set-up-by'; resource: string; queue: string }
  | { kind: 'stray-property'; property: string };

/** Something that an AWS account did not tell, or told but that may not be used. */
type AccountCause =
  | { kind: 'no-echo'; name: string }
  | { kind: 'may-be-secret'; subject: string }
  | { kind: 'call-denied'; permission: string; subject: string }
  | { kind: 'call-failed'; action: string; subject: string; error: string }
  | { kind: 'not-in-account'; subject: string }
  | { kind: 'changed-since-deploy'; subject: string }
  | { kind: 'stack-unsettled'; stack: string; status: string }
  | { kind: 'stack-not-deployed'; stack: string; status: string }
  | { kind: 'not-reached'; stack: string; root: string }
  | { kind: 'live-not-compared'; setting: string }
  | { kind: 'live-differs'; setting: string }
  | { kind: 'live-not-read' }
  | { kind: 'stack-is-new'; stack: string }
  | { kind: 'live-body-filter' };

/** An IAM policy that cannot be evaluated. */
type PolicyCause =
  | { kind: 'policy-without-statement' }
  | { kind: 'boundary-unread'; because: Cause }
  | { kind: 'no-role' }
  | { kind: 'unplaced-permission'; name: string }
  | { kind: 'policy-set-by-code'; setter: string; target: string }
  | { kind: 'statement-without-effect' }
  | { kind: 'statement-without-action' }
  | { kind: 'condition-key'; key: string }
  | { kind: 'condition-operator'; operator: string }
  | { kind: 'condition-on-region'; expected: string }
  | { kind: 'undecided-match'; pattern: string; value: string };

/** An alarm that cannot be evaluated. */
type AlarmCause =
  | { kind: 'alarm-lacks'; property: string }
  | { kind: 'no-fixed-threshold' }
  | { kind: 'no-returned-metric' }
  | { kind: 'no-metric' }
  | { kind: 'invalid-period' }
  | { kind: 'unmodelled-metric'; namespace: string; metricName: string }
  | { kind: 'unmodelled-statistic'; statistic: string }
  | { kind: 'unmodelled-comparison'; comparison: string }
  | { kind: 'unreadable-expression'; expression: string; because: Cause };

/** What is wrong inside a metric-math expression or a composite alarm's rule. */
type ExpressionCause =
  | { kind: 'unexpected-token'; token: string }
  | { kind: 'missing-token'; token: string }
  | { kind: 'unexpected-end' }
  | { kind: 'too-many-tokens'; limit: number }
  | { kind: 'too-many-expressions'; limit: number }
  | { kind: 'too-deep'; limit: number }
  | { kind: 'undefined-id'; id: string }
  | { kind: 'circular-id'; id: string }
  | { kind: 'unmodelled-function'; name: string }
  | { kind: 'wrong-arguments'; name: string }
  | { kind: 'not-a-state'; state: string };

/** A question that a rule cannot answer from the templates. */
type RuleCause =
  | { kind: 'alarm-may-watch'; alarm: string; because?: Cause }
  | { kind: 'off-by-default'; part: string; parameter: string }
  | { kind: 'schedule-across-regions'; target: string }
  | { kind: 'dead-letter-source'; queue: string }
  | { kind: 'anomaly-band'; alarm: string }
  | { kind: 'foreign-metric'; alarm: string; namespace: string; metricName: string }
  | { kind: 'rule-may-match-alarm'; rule: string; alarm: string }
  | { kind: 'no-processing-time'; hasConsumer: boolean };

/** Something that an emulation assumed or left out. */
type EmulatorCause =
  | { kind: 'setting-assumed'; setting: string; because: Cause }
  | { kind: 'access-assumed'; action: string; because: Cause }
  | { kind: 'existence-assumed'; because: Cause }
  | { kind: 'alarm-not-evaluated'; because: Cause }
  | { kind: 'child-alarm-outside'; name: string }
  | { kind: 'dead-letter-queue-outside' }
  | { kind: 'poller-not-run'; poller: 'mapping' | 'pipe'; missing: 'queue' | 'function' }
  | { kind: 'pipe-transform-skipped' }
  | { kind: 'property-not-applied'; property: string }
  | { kind: 'target-not-run' }
  | { kind: 'event-without-handler' }
  | { kind: 'invalid-filter'; awsMessage: string }
  | { kind: 'bucket-filter-assumed' }
  | { kind: 'variable-stand-in'; value: string }
  | { kind: 'service-not-emulated'; service: string }
  | { kind: 'untold-resource' }
  | { kind: 'untold-permission' }
  | { kind: 'stored-stand-in'; name: string }
  | { kind: 'stream-not-emulated'; table: string }
  | { kind: 'function-not-run'; name: string }
  | { kind: 'count-capped'; limit: number }
  | { kind: 'host-not-emulated'; host: string }
  | { kind: 'own-endpoint'; variable: string }
  | { kind: 'io-still-open'; seconds: number }
  | { kind: 'deploy-refused'; finding: string };

/** What leaves a drill's verdict open, or keeps a part from being drilled. Parts are named by their labels. */
type DrillCause =
  | { kind: 'unknown-setting'; part: string; setting: string; because: Cause }
  | { kind: 'may-not-exist'; part: string; because: Cause }
  | { kind: 'caveat-on'; part: string; because: Cause }
  | { kind: 'may-hold-alarms'; part: string; because: Cause }
  | { kind: 'alarms-elsewhere' }
  | { kind: 'alarms-made-elsewhere' }
  | { kind: 'policy-elsewhere'; resource: 'queue' | 'topic' }
  | { kind: 'subscribers-elsewhere'; topic: string }
  | { kind: 'topic-outside'; topic: string }
  | { kind: 'queue-outside'; queue: string }
  | { kind: 'rival-policies'; topic: string; count: number }
  | { kind: 'alarm-rule-not-run' }
  | { kind: 'function-alarm-not-run'; alarm: string }
  | { kind: 'consumer-may-tell'; consumer: string }
  | { kind: 'filter-beyond-drill'; consumer: string }
  | { kind: 'no-passing-message'; subscription: string }
  | { kind: 'unknown-pace'; visibilityTimeout?: number }
  | { kind: 'no-side-effect-seen' }
  | { kind: 'code-cannot-run'; consumer: string; explanation: string }
  | { kind: 'code-not-loaded'; consumer: string; error: string }
  /** `defaultBody` is what was sent, if the user gave no sample. */
  | { kind: 'sample-rejected'; consumer: string; queue: string; failure: string; defaultBody?: string }
  | { kind: 'code-failed-on-stand-in'; failure: string; because: Cause }
  | { kind: 'code-not-tried'; because?: Cause }
  | { kind: 'no-poison-known' }
  | { kind: 'traffic-ended'; seconds: number }
  | { kind: 'load-ended'; seconds: number }
  | { kind: 'run-too-long' }
  | { kind: 'nothing-processed' }
  | { kind: 'stack-refused'; part: string; isDeployed?: boolean }
  | { kind: 'nothing-fails-into' };

/** The cause that all the others in a chain of `because` come from. */
export function rootCause(cause: Cause): Cause {
  return 'because' in cause && cause.because ? rootCause(cause.because) : cause;
}

/** Equal for equal causes, so that each can be kept once. */
export function causeKey(cause: Cause): string {
  return JSON.stringify(cause);
}
