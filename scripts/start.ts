/** `npm start`: drills one app twice, on CDK's defaults and on this library's, and then runs its handlers. */
import { spawnSync } from 'node:child_process';
import { join, relative } from 'node:path';
import { bold } from 'picocolors';
import { outcomeOf, TROUBLES } from './support/bad-day';
import { EXAMPLES_FOLDER, synthesizeExample } from './support/examples';
import { HOUR } from '../src/common/duration';
import { textTable } from '../src/report/formats/text-table';
import { emulate } from '../src/testing';

const CLI = join(__dirname, '..', 'src', 'cli', 'main.ts');

/** Gives the command's exit code. */
function drill(heading: string, assembly: string, ...flags: string[]): number | null {
  const args = ['drill', relative('.', assembly), ...flags];
  console.log(`\n${bold(`== ${heading} ==`)}\n$ npx cdk-safe-queues ${args.join(' ')}\n`);
  return spawnSync(process.execPath, ['--import', 'tsx', CLI, ...args], { stdio: 'inherit' }).status;
}

async function followInvoices(assembly: string): Promise<void> {
  console.log(`\n${bold('== Two invoices through the real handlers ==')}\nemulate(app, { handlers: 'auto' })\n`);
  const aws = emulate(assembly, { handlers: 'auto' });
  const invoices = aws.topic('Invoices');
  const invoice = { id: 'A-1', customerEmail: 'a@example.com', totalCents: 1250 };
  const sound = invoices.publish(invoice, { attributes: { delivery: 'email' } });
  await aws.advance(1);
  console.log(`${sound.story()}\n\nThen one that is not JSON. The timeline of both:\n`);
  invoices.publish('{bad json');
  await aws.advance(HOUR);
  console.log(aws.timeline());
}

async function compareBadDays(plain: string, safe: string): Promise<void> {
  const pdf = { queue: 'Pdf', consumer: 'RenderPdf' };
  const targets = [
    { ...pdf, assembly: plain },
    { ...pdf, assembly: safe, queue: 'Invoices/Pdf', pager: 'Alerts/Topic' },
  ];
  const rows: string[][] = [];
  for (const trouble of Object.keys(TROUBLES)) {
    const row = [trouble];
    for (const target of targets) row.push(await outcomeOf(trouble, target));
    rows.push(row);
  }
  console.log(`\n${bold('== The PDF queue on its defaults, at one message a minute ==')}\n`);
  console.log(textTable(['', 'Plain CDK', 'cdk-safe-queues'], rows));
}

async function main(): Promise<void> {
  console.log(
    'Synthesizing the invoice example and its plain CDK twin. Nothing is deployed, and no AWS account is needed.',
  );
  const [plain, safe] = await Promise.all([
    synthesizeExample('invoice-fan-out/plain'),
    synthesizeExample('invoice-fan-out'),
  ]);
  drill('Plain CDK, which is meant to fail', plain);
  const passed = drill('The same app with cdk-safe-queues', safe) === 0;
  await compareBadDays(plain, safe);
  console.log('\nBoth have the same handlers. In examples/invoice-fan-out, compare plain/stack.ts with stack.ts.');
  const samples = relative('.', join(EXAMPLES_FOLDER, 'invoice-fan-out', 'invoices.jsonl'));
  const codePassed = drill('The drills again, with the real handlers', safe, '--handlers', '--samples', samples) === 0;
  await followInvoices(safe);
  process.exitCode = passed && codePassed ? 0 : 1;
}

void main();
