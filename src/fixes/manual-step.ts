import { PartName } from './part-name';
import { Setting, SettingName } from './setting';

/** A step that takes a person: it needs a decision, a change to a handler, or a new or renamed resource. */
export type ManualStep = { readonly step: PlainStep } | DetailedStep;

export type DetailedStep = Readonly<
  | { step: 'choose-in-range'; setting: SettingName; min: number; max: number; unit?: 'seconds' | 'bytes' }
  | { step: 'choose-one-of'; setting: SettingName; choices: readonly string[] }
  | { step: 'give-type'; setting: SettingName; type: 'number' | 'boolean' }
  | { step: 'add-property'; written: string }
  | { step: 'raise-to'; written: string; least: number }
  | { step: 'respell'; property: string }
  | { step: 'give-only-fields'; fields: readonly string[] }
  | { step: 'use-valid-name'; maxLength: number }
  | { step: 'make-fifo-or-drop-suffix'; of: 'queue' | 'topic' }
  | { step: 'use-dead-letter-queue-of-type'; fifo: boolean }
  | { step: 'list-source-queues'; most: number }
  | { step: 'admit-source-queue'; source: PartName }
  | { step: 'correct-filter'; setting: Setting }
  | { step: 'allow-or-end-recursion'; action: string }
  | { step: 'match-fields'; fields: readonly string[] }
  | { step: 'match-values'; values: readonly unknown[] }
  | { step: 'replace-aws-managed-key'; of: 'queue' | 'topic' }
  | { step: 'wait-for-policy'; policy: PartName }
  | { step: 'use-sqs-metric'; examples: readonly string[] }
  | { step: 'name-queue-in-dimension'; queue?: PartName }
  | { step: 'switch-on'; parameter: string; value?: string }
  | { step: 'scale-on-sum'; metricNames: readonly string[] }
>;

/** The steps that need no detail beyond the part at fault. */
export type PlainStep = DeploymentStep | PolicyStep | TimingStep | ConsumerStep | DeliveryStep | AlarmStep;

type DeploymentStep =
  | 'add-fifo-suffix'
  | 'remove-one-of-two'
  | 'rename-one'
  | 'merge-mappings'
  | 'break-dependency-cycle'
  | 'use-queue-arn'
  | 'use-queue-url'
  | 'refer-to-resource'
  | 'use-target-in-region'
  | 'give-target-role'
  | 'merge-subscriptions'
  | 'declare-subscription'
  | 'merge-filters'
  | 'split-rule'
  | 'give-pattern-or-schedule'
  | 'correct-schedule'
  | 'give-json-input'
  | 'use-s3-event'
  | 'notify-for-each-filter'
  | 'separate-key-filters'
  | 'use-queue-in-region'
  | 'use-local-dead-letter-queue'
  | 'use-separate-dead-letter-queue'
  | 'correct-waiver';

type PolicyStep =
  | 'narrow-deny'
  | 'permit-invocation'
  | 'widen-boundary'
  | 'name-principals'
  | 'limit-source'
  | 'align-policies'
  | 'list-topic-actions'
  | 'give-unique-sids'
  | 'name-one-resource'
  | 'merge-statements'
  | 'admit-accounts'
  | 'drop-conditions'
  | 'split-statement'
  | 'use-symmetric-key';

type TimingStep =
  'cover-unknown-processing' | 'lower-receive-count' | 'rewire-backoff' | 'remove-backoff' | 'consume-waiting-queue';

type ConsumerStep =
  | 'report-batch-failures'
  | 'keep-target-failures'
  | 'free-concurrency'
  | 'replace-pipe-or-free-concurrency'
  | 'run-more-consumers'
  | 'fit-batch-in-timeout'
  | 'use-more-groups'
  | 'give-each-consumer-a-queue'
  | 'filter-elsewhere'
  | 'nest-filter-under-body'
  | 'deliver-raw';

type DeliveryStep =
  | 'subscribe-a-queue'
  | 'match-topic-type'
  | 'use-standard-target'
  | 'give-message-group'
  | 'send-message-group'
  | 'send-deduplication-id'
  | 'grant-or-drop-queue'
  | 'deduplicate-by-body'
  | 'subscribe-as-owner'
  | 'add-failure-destination'
  | 'refer-to-key'
  | 'use-fifo-queue'
  | 'filter-on-body'
  | 'use-wildcard-operator'
  | 'drop-asterisk'
  | 'send-bucket-events'
  | 'use-default-bus'
  | 'avoid-two-opt-in-regions';

type AlarmStep =
  | 'use-whole-minutes'
  | 'shorten-evaluation'
  | 'stay-quiet-when-empty'
  | 'fill-missing-data'
  | 'scale-in-on-queue'
  | 'join-alarms-with-or'
  | 'use-standard-topic';
