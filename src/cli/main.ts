import { run } from './run';

// The disk may be full, or a reader such as `head` may close the pipe. The command still finishes what it has begun,
// since it may hold messages, but a result that nobody received is not a success.
process.stdout.once('error', ({ code, message }: NodeJS.ErrnoException) => {
  const cause = code === 'EPIPE' ? 'its reader has closed the pipe' : message;
  process.stderr.write(`error: the output could not be written: ${cause}.\n`);
  process.on('exit', () => (process.exitCode = 2));
});
// After that there is nothing to add, and a failure of stderr cannot be told anywhere.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

void run(process.argv.slice(2), process);
