/** Checks of a page in Chromium. Each gives a list of faults in words, so a test expects an empty one. */
import { readFileSync } from 'node:fs';
import { Browser, BrowserContextOptions, Page } from 'playwright-core';

export const WIDTHS = [390, 1024, 1280];

export interface PageSetup extends BrowserContextOptions {
  readonly width?: number;
}

/** Opens the page in a context of its own. `faults` collects script errors, and requests to anywhere else. */
export async function openPage(browser: Browser, url: string, { width = 1280, ...options }: PageSetup = {}) {
  const context = await browser.newContext({ viewport: { width, height: 800 }, ...options });
  const page = await context.newPage();
  const faults: string[] = [];
  const own = url.startsWith('file:') ? url.split('#')[0] : `${new URL(url).origin}/`;
  page.setDefaultTimeout(30_000);
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('request', (request) => {
    if (![own, 'data:'].some((start) => request.url().startsWith(start))) faults.push(request.url());
  });
  await page.goto(url);
  return { page, faults };
}

/** Text that is cut, sticks out of its box or overlaps other text, and a page that scrolls sideways. */
export function textFaults(page: Page): Promise<string[]> {
  return inPage(page, 'textFaults');
}

/** Boxes of a diagram that overlap, and lines that miss their boxes or cross another. */
export function diagramFaults(page: Page): Promise<string[]> {
  return inPage(page, 'diagramFaults');
}

/** What axe finds, with all its usual rules. */
export async function accessibilityFaults(page: Page): Promise<string[]> {
  // Evaluating, unlike adding a script element, is not subject to the page's content security policy.
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(sourceOf('axe-core/axe.min.js'));
  const run = 'axe.run({ resultTypes: ["violations"], preload: false }).then(({ violations }) => violations)';
  const violations = await page.evaluate<{ id: string; nodes: { html: string; failureSummary: string }[] }[]>(run);
  return violations.map(({ id, nodes }) => `${id} (${nodes.length}): ${nodes[0].html} ${nodes[0].failureSummary}`);
}

/** Waits for two frames first, by when a page has answered a change of size. */
async function inPage(page: Page, check: string): Promise<string[]> {
  await page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
  return page.evaluate(`(() => { ${sourceOf('./in-page-checks.js')}; return ${check}().slice(0, 10); })()`);
}

function sourceOf(module: string): string {
  return readFileSync(require.resolve(module), 'utf8');
}
