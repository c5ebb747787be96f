import { SQS } from '../../aws/limits';
import { RedriveAllowSettings } from '../../aws/sqs/settings';
import { knownOr } from '../../aws/unknown';
import { EmulatedQueue } from '../../emulator/sqs/queue';
import { keyIdOf } from '../access';
import { declaredTags } from '../declared-tags';
import { policyText } from '../policy-document';
import { settingsFor } from '../state-for';

/** The attributes of a queue that only the API reads. Times are milliseconds on the emulator's clock. */
export interface QueueRecord {
  readonly tags: Map<string, string>;
  policy: string | undefined;
  redriveAllow: RedriveAllowSettings | undefined;
  keyId: string | undefined;
  dataKeyReuse: number;
  serviceManagedEncryption: boolean;
  /** The scope that was last set. It takes effect only after a delay. */
  deduplicationScope: string | undefined;
  modifiedAt: number;
  purgedAt: number;
}

export const recordOf = settingsFor((queue: EmulatedQueue): QueueRecord => {
  const { declared } = queue;
  const encryption = knownOr(declared?.encryption, undefined) ?? { kind: 'service-managed' };
  return {
    tags: declaredTags(declared, queue.world.urls),
    policy: queue.guard.policy && policyText(queue.guard.policy),
    redriveAllow: knownOr(declared?.redriveAllow, undefined),
    keyId: keyIdOf(encryption, 'sqs'),
    dataKeyReuse: knownOr(declared?.dataKeyReuse, undefined) ?? SQS.dataKeyReuse.default,
    serviceManagedEncryption: encryption.kind === 'service-managed',
    deduplicationScope: undefined,
    modifiedAt: queue.createdAt,
    purgedAt: -Infinity,
  };
});
