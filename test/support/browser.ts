import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const OFFLINE = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** Starts the Chromium that is on PATH, headless. */
export function launchChromium() {
  const candidates = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => join(folder, name)));
  const executablePath = candidates.find((path) => existsSync(path));
  if (!executablePath) {
    throw new Error('chromium is not on PATH. Install it, for instance with `apt-get install chromium`.');
  }
  // A test stops `serve` by emitting SIGINT, at which Playwright would close the browser.
  return chromium.launch({ executablePath, args: OFFLINE, handleSIGINT: false });
}
