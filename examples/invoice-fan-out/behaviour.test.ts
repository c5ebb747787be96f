import { App, Duration } from 'aws-cdk-lib';
import { emulate } from 'cdk-safe-queues/testing';
import { InvoiceStack } from './stack';

const stack = new InvoiceStack(new App(), 'Invoicing', { onCallEmail: 'on-call@example.com' });

const mailed = { id: 'A-1', customerEmail: 'a@example.com', totalCents: 1250 };
const posted = { id: 'A-2', customerEmail: 'b@example.com', totalCents: 990 };
const byEmail = { attributes: { delivery: 'email' } };

test('every invoice is rendered and audited, and only those marked for it are mailed', async () => {
  const aws = emulate(stack, { handlers: 'auto' });
  aws.topic(stack.invoices).publish(mailed, byEmail);
  aws.topic(stack.invoices).publish(posted);
  await aws.advance(Duration.hours(1));

  expect(aws.queue(stack.pdf)).toHaveProcessed([mailed, posted]);
  expect(aws.queue(stack.audit)).toHaveProcessed([mailed, posted]);
  expect(aws.queue(stack.email)).toHaveProcessed([mailed]);
  expect(aws.function(stack.functions.sendEmail).logs).toEqual([
    JSON.stringify({ to: 'a@example.com', subject: 'Invoice A-1', text: '$12.50 is due.' }),
  ]);
  expect(aws).not.toHavePaged();
});

test('a malformed invoice is parked, pages on-call and spares its batch', async () => {
  const aws = emulate(stack, { handlers: 'auto' });
  aws.topic(stack.invoices).publish('{bad json');
  aws.topic(stack.invoices).publish(posted);
  await aws.advance(Duration.hours(1));

  expect(aws.queue(stack.pdf)).toHaveDeadLettered(['{bad json']);
  expect(aws.queue(stack.pdf)).toHaveProcessed([posted]);
  expect(aws).toHavePaged('on-call@example.com');
  expect(aws.timeline()).toMatchSnapshot();
});

test('a week without the PDF function pages within the hour, holds up nothing else and loses nothing', async () => {
  const aws = emulate(stack, { handlers: 'auto' });
  aws.function(stack.functions.renderPdf).stop();
  aws.topic(stack.invoices).publish(mailed, byEmail);
  await aws.advance(Duration.hours(1));
  expect(aws.alarm(stack.pdf.ageAlarm)).toHavePaged('on-call@example.com');
  expect(aws.queue(stack.email)).toHaveProcessed([mailed]);

  await aws.advance(Duration.days(7));
  aws.function(stack.functions.renderPdf).handle('auto');
  await aws.advance(Duration.minutes(1));
  expect(aws.queue(stack.pdf)).toHaveProcessed([mailed]);
});
