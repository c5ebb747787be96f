import { once } from 'node:events';
import { createServer } from 'node:http';
import { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Browser, Page } from 'playwright-core';
import { consolePage } from '../../src/console/document';
import { PAGED_SHOP, served } from '../control/app';
import { fleet, HOSTILE, hostileTemplate } from '../report/fixtures';
import { POLLS_JOBS, project, QUEUE, samFunction, samTemplate } from '../runtimes/project';
import { launchChromium } from '../support/browser';
import { mayInvoke, resource } from '../support/emulator';
import { accessibilityFaults, diagramFaults, openPage, PageSetup, textFaults, WIDTHS } from '../support/page-checks';
import { serve } from '../support/serve';
import { topologyFrom } from '../support/topology';

let browser: Browser;
let shop: Awaited<ReturnType<typeof served>>;
let page: Page;
/** Errors in the page, and requests to any other origin. */
let faults: string[];

jest.setTimeout(240_000);
beforeAll(async () => (browser = await launchChromium()));
afterAll(() => browser.close());
beforeEach(async () => (shop = await served(PAGED_SHOP, { consolePage })));
afterEach(async () => {
  const seen = [...faults];
  await page.context().close();
  await shop.app.close();
  expect(seen).toEqual([]);
});

async function open(setup: PageSetup = {}, url = `${shop.app.server.endpoint}/`) {
  ({ page, faults } = await openPage(browser, url, setup));
  await page.locator('.box').first().waitFor();
}

const reload = (Resources: object) => shop.app.reload(topologyFrom({ Resources }), undefined, []);
const button = (name: string) => page.getByRole('button', { name, exact: true });
const link = (name: string) => page.getByRole('link', { name, exact: true });
const box = (label: string) =>
  page.locator('.box', { has: page.locator('strong', { hasText: new RegExp(`^${label}$`) }) });
const shows = (text: string | RegExp, within = 'body') =>
  page.locator(within).getByText(text).filter({ visible: true }).first().waitFor();
const figure = (within: string, label: string, value: string) =>
  page.locator(`${within} [data-figure="${label}"]:text-is("${value}")`).waitFor();
const focused = () => page.evaluate<string>('document.activeElement.textContent');

async function expectSoundPage() {
  // On a phone, the panel takes the diagram's place.
  const ofDiagram = (await page.locator('.diagram').isVisible()) ? await diagramFaults(page) : [];
  expect([await textFaults(page), ofDiagram, await accessibilityFaults(page)].flat()).toEqual([]);
}

test.each(WIDTHS.flatMap((width) => (['light', 'dark'] as const).map((colorScheme) => ({ width, colorScheme }))))(
  'a newcomer causes an outage, sees the page and recovers, at $width px in $colorScheme',
  async (setup) => {
    const hasTouch = setup.width < 500;
    const press = (target: ReturnType<typeof button>) => (hasTouch ? target.tap() : target.click());
    await open({ ...setup, hasTouch });
    for (const step of ['Start traffic', 'Break it', 'Get paged']) {
      await press(button(step));
      await page.locator('.taken', { hasText: step }).waitFor();
    }
    // The second message is sent at 10 s and parked at 70 s, which the alarm sees at the end of that minute.
    await shows('Paged 2 min into the outage.');
    await shows('DeadLetterAlarm notified Alerts (on-call@example.com).', '.pager');
    const parked = `${(await shop.queue('DeadLetters')).visible}`;
    await figure('.summary', 'Dead letters', parked);
    expect(await box('DeadLetters').locator('b').allTextContents()).toEqual([parked, '0', 'ALARM']);
    await expectSoundPage();

    await press(box('DeadLetters'));
    await figure('.panel', 'Waiting', parked);
    await press(page.locator('.messages summary').first());
    await expectSoundPage();
    await press(link('Follow the message').first());
    await shows('Moved to DeadLetters after 2 receives', '.story');
    await expectSoundPage();
    await press(link('Back'));
    await press(link('Close'));
    await press(box('Orders'));
    await shows('Every message fails');
    await expectSoundPage();
    await press(link('Close'));

    await press(button('Recover'));
    await shows(/Replayed \d+ dead letters\. All clear\./);
    await shows('No alarm is firing');
    expect(await shop.request('state')).toMatchObject({ ledger: { held: 0, purged: 0, expired: 0 }, traffic: [] });
    expect(await shop.queue('Orders')).toMatchObject({ consumer: 'normal' });
  },
);

test('the keyboard alone sends, fails a consumer, and comes back to the diagram', async () => {
  await open();
  const pressUntil = async (key: string, wanted: RegExp) => {
    for (let presses = 0; presses < 40 && !wanted.test(await focused()); presses++) await page.keyboard.press(key);
    expect(await focused()).toMatch(wanted);
  };
  await page.keyboard.press('Tab');
  await pressUntil('Tab', /^(Queue|Topic|Event)/);
  await page.keyboard.press('Home');
  await pressUntil('ArrowDown', /^QueueOrders/);
  await page.keyboard.press('Enter');
  await page.locator('.panel h2:focus').waitFor();
  await pressUntil('Tab', /^Failing$/);
  await page.keyboard.press('Space');
  await shows('Outage, and no alarm is firing');
  await pressUntil('Tab', /order-1/);
  await page.keyboard.press('Control+Enter');
  await figure('.panel', 'In flight', '1');
  await pressUntil('Tab', /^Purge$/);
  await page.keyboard.press('Escape');
  await page.locator('.box:focus', { hasText: 'Orders' }).waitFor();
});

test('updates and a reload leave the focus, a draft and an open message alone', async () => {
  await shop.post('send', { queue: 'Orders', body: 'x'.repeat(300) });
  await open();
  await box('Orders').click();
  await page.locator('.messages summary').click();
  await shows('x'.repeat(300));
  await page.getByLabel('Body').last().fill('half a');
  await shop.post('purge', { queue: 'Orders' });
  await shop.post('send', { queue: 'Orders', body: 'newer' });
  await shows('It has left this queue');
  await shows('x'.repeat(300));

  const RedrivePolicy = { ...PAGED_SHOP.Orders.Properties.RedrivePolicy, maxReceiveCount: 9 };
  await reload({ ...PAGED_SHOP, Orders: resource('SQS::Queue', { QueueName: 'orders', RedrivePolicy }) });
  await shows('Redrives after 9 receives', '.panel');
  await page.keyboard.type(' thought');
  expect(await page.locator('textarea:focus').inputValue()).toBe('half a thought');
});

test('it publishes, puts an event, replays, purges and moves the clock, and Back keeps the place', async () => {
  await open();
  await box('Sales').click();
  await button('Publish').click();
  await link('Follow the message').click();
  await shows('Orders', '.story');
  expect(await page.locator('.story strong').allTextContents()).toEqual(['Sales', 'Orders']);

  await box('default').click();
  await page.getByLabel('Source', { exact: true }).fill('shop');
  await page.getByLabel('Detail type').fill('Refund');
  await page.locator('.panel textarea').fill('{');
  await button('Put event').click();
  await shows('Detail must be a JSON object.');
  await page.locator('.panel textarea').fill('{}');
  await button('Put event').click();
  await figure('.summary', 'Waiting', '2');

  await box('Billing').click();
  await button('Failing').click();
  await shows('Every message fails');
  await button('+15 min').click();
  await figure('.summary', 'Dead letters', '2');
  await button('Stopped').click();
  await box('DeadLetters').click();
  await button('Replay').click();
  await shows('The last replay moved 2 messages.');

  await box('Orders').click();
  await button('Purge').click();
  await button('Cancel').click();
  expect(await shop.queue('Orders')).toMatchObject({ visible: 2 });
  await button('Purge').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Purge' }).click();
  await shows('Purged 2 messages.');

  await page.goBack();
  await page.reload();
  await shows('DeadLetters', '.panel h2');
  await button('60×').click();
  await page.locator('[aria-pressed=true]', { hasText: '60×' }).waitFor();
  expect(await shop.request('state')).toMatchObject({ speed: 60 });
});

test("a story holds the real handler's logs, and hostile bodies and logs stay text", async () => {
  const folder = project({
    'template.json': samTemplate({ Jobs: QUEUE, Fn: samFunction(POLLS_JOBS) }),
    'src/index.js': 'exports.handler = async ({ Records }) => console.log(Records[0].body);',
  });
  const server = await serve(join(folder, 'template.json'), '--handlers', '--format', 'json');
  try {
    await open({}, JSON.parse(server.banner.match(/^\{"endpoint".*/m)![0]).console);
    const markup = '</pre><img src=x onerror="document.title=1"><script>document.title=1</script>';
    await box('Jobs').click();
    await page.locator('.panel').getByLabel('Body').fill(markup);
    await button('Send').click();
    await link('Follow the message').click();
    await shows(`Logged INFO: ${markup}`, '.story');
    await shows('Processed by Fn', '.story');
    await box('Fn').click();
    await shows(markup, '.timeline');
    expect(await page.locator('img').count()).toBe(0);
    await expectSoundPage();
    await page.goto('about:blank');
  } finally {
    await server.stop();
  }
});

test('hostile names stay text', async () => {
  await reload(hostileTemplate().Resources);
  await open({ width: 390 });
  await page
    .locator('.box', { hasText: HOSTILE.slice(0, 20) })
    .first()
    .click();
  await shows(HOSTILE.slice(0, 20), '.panel h2');
  expect(await page.locator('img').count()).toBe(0);
  await expectSoundPage();
});

test('among 200 queues, the search finds one, and its depth of a million fits its box', async () => {
  await reload(fleet(100).Resources);
  const deep = [...shop.app.emulator.queues.values()].find(({ label }) => label === 'Service77')!;
  for (let count = 0; count < 1_000_000; count++) deep.send({ body: 'x' });
  await open({ width: 1024 });
  await figure('.summary', 'Waiting', '1,000,000');
  expect(await diagramFaults(page)).toEqual([]);
  await page.getByRole('searchbox').fill('service77');
  await shows(/^\d of [\d,]+ resources$/);
  await box('Service77').click();
  await shows('The oldest 50 of 1,000,000.');
  await expectSoundPage();
});

test('under --host it needs the token of the printed address, and keeps that out of the address', async () => {
  await shop.app.close();
  shop = await served(PAGED_SHOP, { consolePage, exposure: { host: '127.0.0.1', token: 's3cret' } });
  const { endpoint } = shop.app.server;
  ({ page } = await openPage(browser, `${endpoint}/`));
  await shows('This page lacks the token.');
  await page.context().close();

  await open({}, `${endpoint}/?token=s3cret`);
  expect(page.url()).toBe(`${endpoint}/_console`);
  await page.reload();
  await button('+1 h').click();
  await shows('Up 1 h');
});

test('a function that a topic invokes can be stopped', async () => {
  const Subscription = [{ Protocol: 'lambda', Endpoint: { 'Fn::GetAtt': ['Mailer', 'Arn'] } }];
  const News = resource('SNS::Topic', { Subscription });
  await reload({ ...PAGED_SHOP, News, Mailer: PAGED_SHOP.Billing, MailerPermission: mayInvoke('sns', 'Mailer') });
  await open();
  await box('Mailer').click();
  await button('Stopped').click();
  await shows('Every invocation is throttled');
  await shows('The consumer is down on Mailer (stopped).');
  await expectSoundPage();
});

test("a stand-in gets the user's messages only if the user agrees", async () => {
  await shop.post('send', { queue: 'Orders', body: 'mine' });
  await open();
  for (const name of ['Start traffic', 'Break it', 'Recover', 'Stand-in']) {
    if (name === 'Stand-in') await box('Orders').click();
    await button(name).click();
    await shows('Let a stand-in delete 1 message of Orders?');
    await button('Cancel').click();
    await page.locator('[aria-busy]').waitFor({ state: 'detached' });
  }
  expect(await shop.queue('Orders')).toMatchObject({ consumer: 'normal', ledger: { accepted: 1, held: 1 } });

  await button('Stand-in').click();
  await button('Delete').click();
  await shows('A stand-in processes and deletes every message.');
});

test('a rehearsal says so when the alarm tells nobody', async () => {
  await reload({ ...PAGED_SHOP, Alerts: resource('SNS::Topic', {}) });
  await open();
  await button('Break it').click();
  await shows('It now fails on every message.');
  await button('Get paged').click();
  await shows('Nobody was paged in 12 h; 1 alarm is firing.');
  await shows('1 alarm is firing', '.pager');
  await page.locator('.taken .troubling').waitFor();
});

test('the server records while the page is hidden, and stops once it has closed', async () => {
  await open();
  await page.evaluate('Object.defineProperty(document, "hidden", { value: true }) && undefined');
  for (let call = 0; call < 3; call++) await page.waitForResponse(/events.*wait/);
  expect(shop.app.recorder.recording).toBeDefined();
  await page.goto('about:blank');
  while (shop.app.recorder.recording) await sleep(100);
});

test('a page from another origin can neither read, drive nor frame it', async () => {
  const other = createServer((_, answer) => answer.writeHead(200, { 'content-type': 'text/html' }).end('<body>other'));
  await once(other.listen(0, '127.0.0.1'), 'listening');
  const { endpoint } = shop.app.server;
  ({ page } = await openPage(browser, `http://127.0.0.1:${(other.address() as AddressInfo).port}/`));
  faults = [];
  try {
    const outcomes = await page.evaluate(`(async (endpoint) => {
      const outcome = (attempt) => attempt.then(() => 'got through', () => 'blocked');
      const loaded = (tag, src) => new Promise((onload, onerror) =>
        document.body.append(Object.assign(document.createElement(tag), { src, onload, onerror })));
      const send = { method: 'POST', body: '{"queue": "Orders", "body": "x"}' };
      await outcome(fetch(endpoint + '/_control/send', { ...send, mode: 'no-cors' }));
      await loaded('iframe', endpoint + '/_console');
      return Promise.all([
        fetch(endpoint + '/_control/state'),
        fetch(endpoint + '/_control/send', send),
        fetch(endpoint + '/_console'),
        loaded('script', endpoint + '/_control/state'),
      ].map(outcome));
    })(${JSON.stringify(endpoint)})`);
    expect(outcomes).toEqual(['blocked', 'blocked', 'blocked', 'blocked']);
    expect(page.frames()[1].url()).toMatch(/^chrome-error:/);

    // A form can post text that is JSON, and needs no permission to.
    const field = `<input name='{"queue": "Orders", "body": "' value='"}'>`;
    await page.setContent(`<form method=post enctype=text/plain action="${endpoint}/_control/send">${field}<button>Go`);
    await button('Go').click();
    await shows('The control API does not answer other web pages.');
    expect(shop.app.recorder.recording).toBeUndefined();
    expect(await shop.queue('Orders')).toMatchObject({ ledger: { accepted: 0 } });
  } finally {
    other.close().closeAllConnections();
  }
});
