import { emulate } from 'cdk-safe-queues/testing';
import { PAGED_SHOP, SHOP } from '../control/app';
import { resource } from '../support/emulator';

async function pagedThroughComposite(properties: object) {
  const Outage = resource('CloudWatch::CompositeAlarm', {
    AlarmRule: 'ALARM(dead)',
    AlarmActions: [{ Ref: 'Alerts' }],
    ...properties,
  });
  const DeadLetterAlarm = resource('CloudWatch::Alarm', { ...SHOP.DeadLetterAlarm.Properties, AlarmName: 'dead' });
  const aws = emulate({ Resources: { ...SHOP, DeadLetterAlarm, Alerts: PAGED_SHOP.Alerts, Outage } });
  aws.queue('DeadLetters').send('dead');
  await aws.advance(600);
  return aws;
}

test('a page does not count if a suppressor might have held it back', async () => {
  expect(await pagedThroughComposite({})).toHavePaged();
  const periods = { ActionsSuppressorWaitPeriod: 60, ActionsSuppressorExtensionPeriod: 60 };
  const aws = await pagedThroughComposite({ ActionsSuppressor: 'dead', ...periods });
  expect(() => expect(aws).toHavePaged()).toThrow('its ActionsSuppressor is not applied');
});

test("a topic's data protection policy is listed as not checked", () => {
  const DataProtectionPolicy = { Name: 'cards', Version: '2021-06-01', Statement: [] };
  expect(emulate({ Resources: { News: resource('SNS::Topic', { DataProtectionPolicy }) } }).notChecked).toEqual([
    { resource: 'News', reason: 'its DataProtectionPolicy is not applied' },
  ]);
});
