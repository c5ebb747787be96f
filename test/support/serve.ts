import { PassThrough, Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { run } from '../../src/cli/run';

/** Runs `serve` in this process, on a free port, until `stop` interrupts it. */
export async function serve(...args: string[]) {
  const io = { stdin: Readable.from([]), stdout: new PassThrough(), stderr: new PassThrough(), exitCode: 0 };
  let output = '';
  for (const stream of [io.stdout, io.stderr]) stream.on('data', (chunk) => (output += chunk));
  const finished = run(['serve', '--port', '0', ...args], io);

  async function printed(pattern: RegExp) {
    while (!pattern.test(output)) {
      if (io.exitCode !== 0) throw new Error(output);
      await Promise.race([sleep(10), finished.then(() => sleep(10))]);
    }
    return output;
  }

  const banner = await printed(/Ctrl\+C|^\{"endpoint".*\n/m);
  const environment = Object.fromEntries(
    [...banner.matchAll(/export (\w+)=(.*)/g)].map(([, name, value]) => [name, value]),
  );
  return {
    banner,
    environment,
    endpoint: environment.AWS_ENDPOINT_URL,
    printed,
    async stop() {
      process.emit('SIGINT');
      await finished;
      return io.exitCode;
    },
  };
}
