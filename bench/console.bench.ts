/** What the console costs with 200 queues and a million waiting messages. It needs Chromium. All times are CPU time. */
import { printTable } from './support/measure';
import bundlePages from '../scripts/bundles/pages';
import { consolePage } from '../src/console/document';
import { answerControl } from '../src/control/api';
import { ServedApp } from '../src/control/served-app';
import { fleet } from '../test/report/fixtures';
import { launchChromium } from '../test/support/browser';
import { topologyFrom } from '../test/support/topology';

/** Each has a queue and a dead-letter queue. */
const SERVICES = 100;
const MESSAGES = 1_000_000;
const REPEATS = 20;

type Row = [what: string, milliseconds: number];

async function main(): Promise<void> {
  bundlePages();
  const app = new ServedApp(topologyFrom(fleet(SERVICES)), { consolePage });
  await app.start((request) => answerControl(app, request));
  app.recorder.hold();
  const deepest = [...app.emulator.queues.values()].find(({ label }) => label === 'Service1')!;
  let serial = 0;
  for (let count = 0; count < MESSAGES; count++) serial = deepest.send({ body: `{"order": ${count}}` });
  global.gc?.();

  const calls = ['state', 'events', 'graph', 'messages?queue=Service1', `story?id=${app.emulator.ids.uuid(serial)}`];
  const rows: Row[] = [];
  for (const call of calls) rows.push([`Server: ${call.split('?')[0]}`, await serverTime(app, call)]);
  rows.push(...(await pageTimes(app)));
  printTable(['Work', 'CPU, ms'], rows);
  await app.close();
}

async function serverTime(app: ServedApp, call: string): Promise<number> {
  const start = process.cpuUsage();
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    const { status } = await answerControl(app, { method: 'GET', url: `/_control/${call}`, headers: {}, body: '' });
    if (status !== 200) throw new Error(`${call} was answered with ${status}.`);
  }
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000 / REPEATS;
}

async function pageTimes({ server }: ServedApp): Promise<Row[]> {
  const browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.goto(`${server.endpoint}/health`);
  const devTools = await page.context().newCDPSession(page);
  await devTools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busySoFar = async (): Promise<number> => {
    const { metrics } = await devTools.send('Performance.getMetrics');
    return metrics.find(({ name }) => name === 'TaskDuration')!.value * 1000;
  };
  const timeOf = async (work: () => Promise<unknown>): Promise<number> => {
    const before = await busySoFar();
    await work();
    return (await busySoFar()) - before;
  };

  await page.goto(`${server.endpoint}/_console`);
  await page.waitForResponse(/_control\/graph/);
  await page.waitForResponse(/_control\/state/);
  const firstDrawing = await busySoFar();
  const updates = await timeOf(async () => {
    for (let repeat = 0; repeat < REPEATS; repeat++) await page.waitForResponse(/_control\/state/);
  });
  const opening = await timeOf(async () => {
    await page.evaluate('document.querySelector(".box.queue").click()');
    await page.waitForResponse(/_control\/messages/);
    await page.waitForResponse(/_control\/state/);
  });
  await browser.close();
  return [
    ['Page: first drawing', firstDrawing],
    ['Page: one update', updates / REPEATS],
    ['Page: opening a queue', opening],
  ];
}

void main();
