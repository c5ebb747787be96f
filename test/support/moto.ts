import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

/** Starts the `moto_server` that is on PATH, on a free loopback port. */
export async function startMoto() {
  const moto = spawn('moto_server', ['-H', '127.0.0.1', '-p', '0'], { stdio: ['ignore', 'ignore', 'pipe'] });
  await once(moto, 'spawn');
  const url = await new Promise<string>((resolve, reject) => {
    moto.once('exit', () => reject(new Error('moto_server ended')));
    createInterface({ input: moto.stderr }).on(
      'line',
      (line) => /Running on/.test(line) && resolve(/http:[\d/.:]+/.exec(line)[0]),
    );
  });
  // Jest cannot exit for as long as the process lives.
  const close = async () => void (moto.kill() && (await once(moto, 'exit')));
  return { url, close };
}
