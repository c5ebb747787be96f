import { PassThrough, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { run } from '../../src/cli/run';

/** Runs a command line in this process. */
export async function cli(...args: string[]) {
  const io = { stdin: Readable.from([]), stdout: new PassThrough(), stderr: new PassThrough(), exitCode: 0 };
  const output = Promise.all([text(io.stdout), text(io.stderr)]);
  await run(args, io);
  io.stdout.end();
  io.stderr.end();
  const [stdout, stderr] = await output;
  return { exitCode: io.exitCode, stdout, stderr };
}

/** As `cli`, with this as the working folder. */
export async function cliIn(folder: string, ...args: string[]) {
  const previous = process.cwd();
  process.chdir(folder);
  try {
    return await cli(...args);
  } finally {
    process.chdir(previous);
  }
}
