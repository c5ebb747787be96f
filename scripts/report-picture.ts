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
  const { stdout, stderr } = await cli(
    'drill',
    join(ROOT, 'examples', 'invoice-fan-out', 'cdk.out'),
    '--format',
    'html',
  );
  if (!stdout) throw new Error(stderr);
  const folder = mkdtempSync(join(tmpdir(), 'report-'));
  const browser = await launchChromium();
  try {
    writeFileSync(join(folder, 'report.html'), stdout);
    const page = await browser.newPage({ viewport: { width: 1280, height: 1000 }, colorScheme: 'light' });
    await page.goto(pathToFileURL(join(folder, 'report.html')).href);
    await page.locator('tbody a[href$=outage]').first().click();
    const drill = page.locator('article').first();
    await drill.locator('canvas').first().waitFor();
    await drill.blur();
    await page.mouse.move(0, 0);
    const { y, height } = (await drill.boundingBox())!;
    await page.screenshot({
      path: join(ROOT, 'docs', 'report.png'),
      clip: { x: 0, y: 0, width: 1280, height: y + height + 11 },
    });
  } finally {
    await browser.close();
    rmSync(folder, { recursive: true });
  }
}

void main();
