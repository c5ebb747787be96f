import { setTo } from '../../fixes';
import { known } from '../../topology/fault';
import { defineRule } from '../rule';

export const encryptionOff = defineRule({
  id: 'encryption-off',
  severity: 'warning',
  impact: 'margin',
  summary: 'A queue stores messages unencrypted',
  explanation: 'SQS managed encryption is free and needs no permissions.',
  on: ['queue'],
  *judge(queue) {
    if (known(queue.encryption).kind !== 'none') return;
    yield {
      part: queue,
      setting: 'queue.serviceManagedEncryption',
      reason: `Encryption is switched off on ${queue.label}, so message bodies are stored unencrypted.`,
      fix: setTo('queue.serviceManagedEncryption', true),
    };
  },
});
