import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Duration, Stage } from 'aws-cdk-lib';
import { emulate } from 'cdk-safe-queues/testing';
import { fulfil, orders, stack } from './app';
import { cli } from '../../support/cli';
import { handler } from '../testing/fulfil';

const page = readFileSync(join(__dirname, '../../../README.md'), 'utf8');
const commands = [...page.matchAll(/^npx cdk-safe-queues (.*?) +#/gm)].map(([, line]) => line.split(' '));

test('the two commands pass on the app, and drill prints what the page shows', async () => {
  const { directory } = Stage.of(stack).synth();
  expect(commands).toEqual([['check'], ['drill']]);
  const [check, drill] = [await cli('check', directory), await cli('drill', directory)];

  expect([check.exitCode, drill.exitCode]).toEqual([0, 0]);
  expect(drill.stdout).toContain(/```text\n(.*?)```/s.exec(page)[1]);
});

test('a poison message pages on-call and spares its batch', async () => {
  const aws = emulate(stack);
  aws.function(fulfil).handle(handler);
  aws.queue(orders).send({ id: 1 });
  aws.queue(orders).send('{bad json');
  await aws.advance(Duration.hours(1));

  expect(aws.queue(orders)).toHaveProcessed([{ id: 1 }]);
  expect(aws.queue(orders)).toHaveDeadLettered(['{bad json']);
  expect(aws).toHavePaged('on-call@example.com');
});
