/**
 * Makes docs/report.png from the invoice example.
 * Run `npm run examples` first, then `npx tsx scripts/report-picture.ts`.
 */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import bundlePages from './bundles/pages';
import { launchChromium } from '../test/support/browser';
import { cli } from '../test/support/cli';

const ROOT = join(__dirname, '..');

async function main(): Promise<void> {
  bundlePages();
  // The page shows the template's path as it was given.
  process.chdir(join(ROOT, 'examples', 'invoice-fan-out'));
  const { stdout, stderr } = await cli('drill', 'cdk.out', '--format', 'html');
  if (!stdout) throw new Error(stderr);
  const folder = mkdtempSync(join(tmpdir(), 'report-'));
  const browser = await launchChromium();
  try {
    writeFileSync(join(folder, 'report.html'), stdout);
    const page = await browser.newPage({ viewport: { width: 1280, height: 1000 }, colorScheme: 'light' });
    await page.goto(pathToFileURL(join(folder, 'report.html')).href);
    await page.locator('td[data-drill=outage] a').first().click();
    const { y, height } = (await page.locator('.run').nth(1).boundingBox())!;
    await page.mouse.move(0, 0);
    await page.screenshot({
      path: join(ROOT, 'docs', 'report.png'),
      fullPage: true,
      clip: { x: 0, y: 0, width: 1280, height: y + height + 1 },
    });
  } finally {
    await browser.close();
    rmSync(folder, { recursive: true });
  }
}

void main();
