/** Makes docs/console.png: the Python example, just after the page of a rehearsed outage. Run it with `npx tsx`. */
import { join } from 'node:path';
import bundlePages from './bundles/pages';
import { launchChromium } from '../test/support/browser';
import { serve } from '../test/support/serve';

const ROOT = join(__dirname, '..');

async function main(): Promise<void> {
  bundlePages();
  const server = await serve(join(ROOT, 'examples', 'python-orders', 'template.yaml'), '--format', 'json');
  const browser = await launchChromium();
  try {
    const viewport = { width: 1140, height: 770 };
    const page = await browser.newPage({ viewport, colorScheme: 'light', deviceScaleFactor: 2 });
    await page.goto(JSON.parse(server.banner).console);
    for (const name of ['Start traffic', 'Break it', 'Get paged']) {
      await page.getByRole('button', { name }).click();
      await page.locator('.taken', { hasText: name }).waitFor();
    }
    await page.getByRole('heading', { name: 'Paged at' }).waitFor();
    await page.mouse.move(0, 0);
    await page.screenshot({ path: join(ROOT, 'docs', 'console.png'), animations: 'disabled' });
  } finally {
    await browser.close();
    await server.stop();
  }
}

void main();
