import { deployErrorRule } from '../rule';

export const redriveCycle = deployErrorRule({
  id: 'redrive-cycle',
  on: ['queue'],
  summary: 'A queue dead-letters to itself, directly or through others',
  explanation: 'A first deploy fails. If an update adds the cycle, failing messages circle until they expire.',
});
