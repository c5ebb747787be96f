import { join } from 'node:path';
import { POLLS_JOBS, project, QUEUE, samFunction, samTemplate } from '../runtimes/project';
import { serve } from '../support/serve';

async function withHandler(code: string, properties: object = {}) {
  const Resources = { Jobs: QUEUE, Fn: samFunction({ ...POLLS_JOBS, ...properties }) };
  const folder = project({ 'template.json': samTemplate(Resources), 'src/index.js': code });
  const server = await serve(join(folder, 'template.json'), '--handlers', '--format', 'json', '--speed', '0');
  const { control } = JSON.parse(server.banner.match(/^\{"endpoint".*/m)![0]);
  const call = async (name: string, body?: object) =>
    (await fetch(`${control}/${name}`, body && { method: 'POST', body: JSON.stringify(body) })).json() as any;
  const story = async (id: string) => (await call(`story?id=${id}`)).steps.map(({ at, text }) => `${at} ${text}`);
  return { ...server, call, story };
}

test('an advance waits for the real handler through each retry, and a reset starts it cold', async () => {
  const { call, story, printed, stop } = await withHandler(`
    let calls = 0;
    exports.handler = async () => {
      await new Promise((resolve) => setTimeout(resolve, 20));
      console.log('call ' + ++calls);
      if (calls < 3) throw new Error('not yet');
    };`);
  for (let run = 0; run < 2; run++) {
    const { id } = await call('send', { queue: 'Jobs', body: 'job' });
    await call('advance', { by: '1h' });
    expect((await story(id)).filter((step) => /call/.test(step))).toEqual([
      '0 Fn: logged INFO: call 1',
      '360 Fn: logged INFO: call 2',
      '720 Fn: logged INFO: call 3',
    ]);
    expect((await call('state')).ledger).toMatchObject({ accepted: 1, deleted: 1 });
    await call('reset', {});
  }
  await printed(/^\{"time":"[^"]+","type":"logged","resource":"Fn","text":"INFO call 1"\}$/m);
  await stop();
});

test('the real handler gets nothing while it is stopped or made to fail, and runs once it is resumed', async () => {
  const { call, story, printed, stop } = await withHandler('exports.handler = async () => console.log("ran");');
  await call('consumer', { queue: 'Jobs', mode: 'stopped' });
  const { id } = await call('send', { queue: 'Jobs', body: 'job' });
  for (const mode of ['failing', 'normal']) {
    await call('advance', { by: 100 });
    await call('consumer', { queue: 'Jobs', mode });
  }
  await call('advance', { by: '1h' });
  expect((await story(id)).filter((step) => /Fn/.test(step))).toEqual([
    '100.1 Jobs: failed: Fn (stand-in) threw: it was made to fail',
    '460 Fn: logged INFO: ran',
    expect.stringMatching(/Jobs: processed by Fn$/),
  ]);
  expect((await call('state')).queues).toMatchObject([{ runsConsumer: true, consumer: 'normal' }]);
  expect(await printed(/made to fail/)).toContain('"resource":"Fn (stand-in)","text":"threw: it was made to fail"');
  await stop();
});

test('a handler that hangs times out at its deadline, although the clock stands still', async () => {
  const { call, story, stop } = await withHandler('exports.handler = () => { for (;;); };', { Timeout: 1 });
  const { id } = await call('send', { queue: 'Jobs', body: 'job' });
  await call('advance', { by: 10 });
  expect((await story(id)).at(-1)).toBe('1 Jobs: failed: Fn timed out');
  await stop();
});

test("a line of a handler's log leads to the message that it was handling", async () => {
  const { call, stop } = await withHandler(`exports.handler = async () => console.log('ran');`);
  const { id } = await call('send', { queue: 'Jobs', body: 'job' });
  await call('advance', { by: 10 });
  expect((await call('events')).events).toContainEqual(expect.objectContaining({ kind: 'log', messageId: id }));
  await stop();
});
