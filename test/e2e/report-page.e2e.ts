import { mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Browser, Page } from 'playwright-core';
import { estate, fanOut, HOSTILE, hostileTemplate, SHOP } from '../report/fixtures';
import { launchChromium } from '../support/browser';
import { cli } from '../support/cli';
import { assemblyOfExample } from '../support/examples';
import { accessibilityFaults, diagramFaults, openPage, PageSetup, textFaults, WIDTHS } from '../support/page-checks';
import { FROM_TOPIC, queuePolicy, stackWith } from '../support/sound-stack';

jest.setTimeout(240_000);

const folder = mkdtempSync(join(tmpdir(), 'report-'));
const invoices = assemblyOfExample('invoice-fan-out');
const PHONE = { width: 390, hasTouch: true, isMobile: true };
/** Its queue's policy lacks the topic, so nothing is delivered. It is the last of the estate's files. */
const CUT_OFF = stackWith(FROM_TOPIC, { JobsPolicy: queuePolicy('Jobs') });
let browser: Browser;
let page: Page;
let faults: string[];

function writeTemplates(name: string, templates: object) {
  mkdirSync(join(folder, name));
  for (const [stack, template] of Object.entries(templates)) {
    writeFileSync(join(folder, name, `${stack}.json`), JSON.stringify(template, null, 1));
  }
  return join(folder, name);
}

beforeAll(async () => {
  const shop = writeTemplates('shop', { shop: SHOP });
  const reports = {
    shop: [shop],
    burst: [shop, '--drill', 'burst'],
    orders: [shop, '--queue', 'Orders'],
    hostile: [writeTemplates('hostile', { hostile: hostileTemplate() })],
    estate: [writeTemplates('estate', { ...estate(), zone: CUT_OFF })],
    fanOut: [writeTemplates('fanOut', { fanOut: fanOut(200) })],
    invoices: [invoices],
  };
  for (const [name, args] of Object.entries(reports)) {
    writeFileSync(join(folder, `${name}.html`), (await cli('drill', ...args, '--format', 'html')).stdout);
  }
  browser = await launchChromium();
});

afterEach(async () => {
  await page.context().close();
  expect(faults).toEqual([]);
});

afterAll(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

async function open(name: string, fragment = '', setup: PageSetup = {}) {
  ({ page, faults } = await openPage(browser, pathToFileURL(join(folder, `${name}.html`)).href + fragment, setup));
}

const heading = (name: string) => page.locator('h2', { hasText: new RegExp(`^${name}$`) }).waitFor();
const texts = async (selector: string) =>
  (await page.locator(selector).allTextContents()).map((text) => text.replaceAll('\u00a0', ' '));
const listed = () => texts('.queue-row th');
const layoutFaults = async () => [...(await textFaults(page)), ...(await diagramFaults(page))];
const background = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
const focused = () => page.evaluate('document.activeElement.dataset.place');

async function search(query: string) {
  await page.getByRole('searchbox').fill(query);
  await page
    .getByRole('status')
    .filter({ hasText: `“${query}”` })
    .waitFor();
}

async function chooseDrill(name: string) {
  await page.locator(`.tabs a[href*="drill=${name}"]`).click();
  await page.locator(`article[data-drill=${name}]`).waitFor();
}

describe('what is worst, why, and what to change', () => {
  test('a queue that gets nothing from its topic leads, with its fix on the first screen', async () => {
    await open('estate');
    expect((await listed())[0]).toBe('zone/Jobs');
    expect(await texts('.drill h4')).toEqual(['zone/Jobs fails delivery']);
    const cure = page.locator('.cure').first();
    expect(await cure.textContent()).toMatch(/allow sns\.amazonaws\.com.*delivery-denied/);
    expect((await cure.boundingBox())!.y).toBeLessThan(500);
    expect(await page.locator('.canvas').first().locator('.wire.denied').count()).toBe(1);
  });

  test('a failed cell leads to its cure, beside the story, and does not hide a loss', async () => {
    await open('shop');
    await heading('1 of 2 queues fails a drill');
    await page.locator('td[data-drill=poison] a.fail').click();
    await heading('Refunds');
    expect(await texts('.drill > header .pill')).toEqual(['unseen, lost']);
    expect((await texts('.cure'))[0]).toMatch(/RefundsDead.*Add an alarm.*no-dlq-alarm.*shop\.json:\d+/);
    const [why, change] = await Promise.all(['.why', '.change'].map((each) => page.locator(each).boundingBox()));
    expect(change!.y).toBe(why!.y);
    expect((await texts('.story li')).at(-1)).toContain('expired');
  });

  test('the key explains every word in the table', async () => {
    await open('estate', '#all=queues');
    const words = (await texts('.queue-row .pill')).flatMap((text) => text.replace('?', '').split(', '));
    expect(words).toEqual(expect.arrayContaining(['unseen', 'parked', 'twice', 'lost']));
    expect(await texts('.word-key dt')).toEqual(expect.arrayContaining([...new Set(words)]));
  });

  test('an alarm that reaches nobody says so', async () => {
    await open('estate', '#q=quiet-0');
    expect(await page.locator('.box .alarm').count()).toBe(3);
    expect(await texts('.box .alarm em')).toEqual(Array(3).fill('tells nobody'));
  });

  test('the heading and totals claim only the drills that ran', async () => {
    await open('burst');
    await heading('Every queue passes the burst drill, but check finds \\d+ errors?');
    expect(await texts('.totals li')).toEqual(['2 passed']);
  });

  test('with --queue, nothing counts or shows the others', async () => {
    await open('orders');
    expect(await texts('.totals li')).toEqual(['6 passed']);
    expect((await texts('main'))[0]).toContain('1 other queue is left out');
    expect((await texts('main'))[0]).not.toContain('Refunds');
  });
});

describe('figures', () => {
  test("each run's figures, sentences and chart agree", async () => {
    await open('invoices');
    await page.locator('td[data-drill=outage] a').first().click();
    await page.locator('.chart').first().waitFor();
    expect(await page.locator('.run .chart').count()).toBe(4);

    const figure = async (run: number, label: string) =>
      (await texts(`.run >> nth=${run} >> .figures div:has(dt:text-is("${label}")) dd`))[0];
    const within = (run: number, selector: string) => texts(`.run >> nth=${run} >> ${selector}`);
    for (const [run, label] of [
      [0, 'pages after'],
      [1, 'a failing consumer pages after'],
    ] as const) {
      const paged = await figure(run, label);
      expect((await within(run, '.remarks'))[0]).toContain(`told on-call@example.com after ${paged}.`);
      expect(await within(run, '.marks li > span + span')).toContain(`paged ${paged}`);
      expect(await within(run, '.lane.alarm b')).toContain(`fires at ${paged}`);
    }
    const depth = await figure(0, 'peak depth');
    expect(await within(0, '.lane.depth b')).toEqual([`peak ${depth}`]);
    expect((await within(0, '.remarks'))[0]).toContain(`drained ${depth} messages`);
    const parked = await figure(1, 'a failing consumer parks the first message after');
    expect(await within(1, '.marks li > span + span')).toContain(`first dead letter ${parked}`);

    await chooseDrill('burst');
    expect(await within(0, '.lane.depth b')).toEqual(['peak 100']);
    expect(await figure(0, 'peak depth')).toBe('100');
  });

  test('the mouse reads a chart, up to the end of its run', async () => {
    await open('shop', '#queue=shop%2FRefunds&drill=poison');
    const plots = page.locator('.plots');
    const { width } = (await plots.boundingBox())!;
    await plots.hover({ position: { x: width * 0.8, y: 50 } });
    expect(await texts('.lane:is(.depth, .deadLetters) b')).toEqual(['0', '1']);
    await plots.hover({ position: { x: width - 1, y: 50 } });
    expect(await texts('.when, .lane.deadLetters b')).toEqual(['At 14 d', '0']);
  });
});

describe('search', () => {
  test("a rule's name finds the queues on which it fires, and narrows the findings", async () => {
    await open('estate', '#all=queues,findings');
    await search('no-dlq');
    const queues = await listed();
    expect(queues).toHaveLength(9);
    expect(queues.filter((name) => !name.includes('-bare-'))).toEqual([]);
    expect(await texts('.finding .rule')).toEqual(Array(9).fill('no-dlq'));
  });

  test('a harm finds the queues that suffer it, and a name narrows everything', async () => {
    await open('shop');
    await search('lost');
    expect(await listed()).toEqual(['Refunds']);
    await search('ordersdead');
    expect(await listed()).toEqual(['Orders']);
    expect((await texts('.finding strong, .box strong')).join()).not.toContain('Refunds');
    await search('nothing-like-it');
    expect((await texts('.notice'))[0]).toContain('0 of 2 queues and 0 findings');
  });
});

describe("the reader's place", () => {
  test('Back returns to the row, and a reload keeps the search, the list and the theme', async () => {
    await open('estate', '', { colorScheme: 'dark' });
    expect(await background()).toBe('rgb(14, 17, 22)');
    await page.getByRole('button', { name: /light and dark/ }).click();
    await search('platform');
    await page.getByRole('button', { name: 'Show all 80 queues' }).click();
    const row = page.locator('.queue-row th a').nth(60);
    await row.scrollIntoViewIfNeeded();
    const [place, top] = [await row.getAttribute('data-place'), (await row.boundingBox())!.y];
    await row.click();
    await page.locator('.tabs').waitFor();

    for (const move of [() => page.goBack(), () => page.reload()]) {
      await move();
      expect((await row.boundingBox())!.y).toBe(top);
      expect(await focused()).toBe(place);
      expect(await page.getByRole('searchbox').inputValue()).toBe('platform');
      expect(await background()).toBe('rgb(247, 248, 250)');
    }
  });

  test('a link to a missing queue or drill says so', async () => {
    await open('shop', '#queue=shop%2FGone');
    expect((await texts('.notice'))[0]).toContain('no queue “shop/Gone”');
    await page.goto(page.url().replace('Gone', 'Orders&drill=flood'));
    await page.getByText('No drill “flood” ran on this queue.').waitFor();
  });

  test('paper gets every row', async () => {
    await open('estate');
    expect(await listed()).toHaveLength(15);
    await page.evaluate(`addEventListener('beforeprint', () => {
      window.printedRows = document.querySelectorAll('.queue-row').length;
      document.querySelector('main').replaceChildren();
    })`);
    await page.pdf();
    expect(await page.evaluate('printedRows')).toBe(81);
    expect(await listed()).toHaveLength(15);
  });
});

test('the keyboard finds a queue, reads its chart and walks its diagram', async () => {
  await open('shop');
  await page.keyboard.press('/');
  await page.keyboard.type('orders');
  await page.keyboard.press('Enter');
  await heading('Orders');
  for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
  await page.locator('article[data-drill=poison]').waitFor();

  await page.locator('.plots').focus();
  await page.keyboard.press('Home');
  expect(await texts('.when, .lane.deadLetters b')).toEqual(['At 0 s', '0']);
  await page.keyboard.press('End');
  expect(await texts('.lane:is(.depth, .deadLetters) b')).toEqual(['0', '2']);
  expect(await texts('.lane.alarm')).toContain('OrdersDeadAlarmin alarm');

  for (const key of ['Tab', 'Tab']) await page.keyboard.press(key);
  expect(await focused()).toBe('node shop/Orders');
  await page.keyboard.press('ArrowRight');
  expect(await focused()).toBe('node shop/Handler');
  await page.keyboard.press('Enter');
  await page.getByText('“Handler” matches 2 of 2 queues').waitFor();
});

test('on a phone, a tap opens a box and reads a chart, and a link to a drill shows its queue', async () => {
  await open('shop', '', PHONE);
  await page.locator('[data-node="shop/Refunds"]').tap();
  await heading('Refunds');
  await page.locator('.plots').first().tap();
  expect((await texts('.when'))[0]).toMatch(/^At /);

  await page.goto(page.url().replace('Refunds', 'Orders&drill=flaky'));
  await heading('Orders');
  const { y } = (await page.locator('h2').boundingBox())!;
  expect(y).toBeGreaterThan(50);
  expect(y).toBeLessThan(200);
});

describe.each(WIDTHS)('at %i px', (width) => {
  test.each(['light', 'dark'] as const)('the invoice example is whole and accessible in %s', async (colorScheme) => {
    await open('invoices', '', { width, colorScheme });
    expect([...(await layoutFaults()), ...(await accessibilityFaults(page))]).toEqual([]);
    await page.locator('td[data-drill=outage] a').first().click();
    await page.locator('.chart').first().waitFor();
    expect([...(await layoutFaults()), ...(await accessibilityFaults(page))]).toEqual([]);
  });

  test('eighty stacks with long names are whole, and so is each drill of a failing queue', async () => {
    await open('estate', '#all=queues', { width, colorScheme: width === 1024 ? 'dark' : 'light' });
    expect(await layoutFaults()).toEqual([]);
    await search('impatient-1');
    expect(await accessibilityFaults(page)).toEqual([]);
    await page.locator('.queue-row th a').first().click();
    for (const name of ['delivery', 'poison', 'slow', 'burst', 'flaky', 'outage']) {
      await chooseDrill(name);
      expect(await layoutFaults()).toEqual([]);
    }
    expect(await accessibilityFaults(page)).toEqual([]);
  });
});

test('200 queues in one piece make a small file and a whole diagram, which follows the window', async () => {
  await open('fanOut');
  expect(statSync(join(folder, 'fanOut.html')).size).toBeLessThan(3_000_000);
  expect(await page.locator('.box.queue').count()).toBe(200);
  expect(await page.locator('.box[tabindex="0"]').count()).toBe(1);
  expect(await diagramFaults(page)).toEqual([]);
  await page.setViewportSize({ width: 390, height: 800 });
  await page.waitForFunction('document.querySelector(".canvas").offsetWidth < 390');
  expect(await layoutFaults()).toEqual([]);
});

test('the checks notice cut text, overlapping text, a stray line and poor contrast', async () => {
  await open('shop');
  await page.evaluate(`
    Object.assign(document.querySelector('h2').style, { width: '50px', whiteSpace: 'nowrap', overflow: 'hidden' });
    document.querySelector('.totals').style.marginTop = '-26px';
    document.querySelector('.box').style.top = '900px';
    document.querySelector('footer').style.color = '#ddd';
  `);
  expect((await layoutFaults()).join()).toMatch(/fails a drill" is cut.*overlaps.*misses a box/);
  expect((await accessibilityFaults(page)).join()).toContain('color-contrast');
});

test('names stay text, and fit a phone', async () => {
  await open('hostile', '#queue=hostile%2FOrders&drill=outage', PHONE);
  expect(await texts('h2')).toEqual([`Orders${HOSTILE.replace('\n', '\\n').replace('\u001b', '\\u001b')}`]);
  expect(await layoutFaults()).toEqual([]);
  await page.getByRole('link', { name: 'Overview' }).tap();
  await page.locator('.queue-row').waitFor();
  expect(await layoutFaults()).toEqual([]);
  expect(await page.locator('img').count()).toBe(0);
  expect(await page.title()).toBe('Queue drills · hostile');
});

test('without JavaScript the failures are still listed', async () => {
  await open('hostile', '', { javaScriptEnabled: false });
  expect(await page.locator('li').first().textContent()).toContain('<img src=x');
  expect(await page.locator('img').count()).toBe(0);
});
