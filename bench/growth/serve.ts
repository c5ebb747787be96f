/** Jobs for a running `serve`, timed once it is ready. */
import { strictEqual } from 'node:assert';
import { Job } from './job';
import { linkLibraries, STORING_HANDLER, writeSamApp } from './sam-app';
import { timeOf } from '../support/measure';
import { serving } from '../support/serving';

function sendInQueryProtocol(messages: number, folder: string): Promise<number> {
  writeSamApp(folder);
  return serving(folder, [], ({ send }) => timeOf(() => send(messages)));
}

function storeEachMessage(messages: number, folder: string): Promise<number> {
  writeSamApp(folder, { handler: STORING_HANDLER });
  linkLibraries(folder);
  return serving(folder, ['--handlers'], async ({ control, send }) => {
    await control('consumer', { queue: 'Jobs0', mode: 'stopped' });
    await send(messages);
    const time = await timeOf(async () => {
      await control('consumer', { queue: 'Jobs0', mode: 'normal' });
      await control('advance', { by: '1h' });
    });
    strictEqual((await control('messages?queue=Jobs0')).total, 0, 'The handler must store every message.');
    return time;
  });
}

function reload(messages: number, folder: string): Promise<number> {
  writeSamApp(folder);
  return serving(folder, ['--watch'], async ({ control, send, untilReloaded }) => {
    await send(messages);
    const time = await timeOf(() => {
      writeSamApp(folder, { visibility: 180 });
      return untilReloaded();
    });
    strictEqual((await control('messages?queue=Jobs0')).total, messages, 'A reload must keep every message.');
    return time;
  });
}

function advanceUnderTraffic(hours: number, folder: string): Promise<number> {
  writeSamApp(folder);
  return serving(folder, [], async ({ control }) => {
    await control('consumer', { queue: 'Jobs0', mode: 'stand-in' });
    await control('traffic', { queue: 'Jobs0', perMinute: 100 });
    return timeOf(() => control('advance', { by: `${hours}h` }));
  });
}

export const SERVE_JOBS: readonly Job[] = [
  { name: 'Sending in the query protocol', size: 2000, unit: 'messages', measure: sendInQueryProtocol },
  { name: 'A handler that writes to DynamoDB', size: 500, unit: 'messages', measure: storeEachMessage },
  { name: 'A reload under --watch', size: 10_000, unit: 'messages', measure: reload },
  { name: 'advance, at 100 messages a minute', size: 6, unit: 'hours', measure: advanceUnderTraffic },
];
