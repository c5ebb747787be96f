import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SETTINGS_SCHEMA } from '../../src/settings/schema';
import { cli } from '../support/cli';

const PROJECT = join(__dirname, 'settings');

async function check(config: string, ...paths: string[]) {
  const { stdout, stderr } = await cli('check', ...paths, '--config', join(PROJECT, config), '--format', 'json');
  expect(stderr).toBe('');
  const { findings, takenOnTrust } = JSON.parse(stdout);
  return { findings: findings.map(({ rule, resource }) => `${rule} ${resource}`), takenOnTrust };
}

test('every name in the first example matches, and takes effect', async () => {
  const { findings, takenOnTrust } = await check('cdk-safe-queues.yaml');
  expect(findings).toContain('visibility-lacks-margin Invoices');
  expect(findings).not.toContain('queue-not-retained Orders');
  expect(takenOnTrust).toEqual(['The topic platform-CriticalAlertsTopicArn pages someone.']);
});

test("SAM's parameters go to their own template alone", async () => {
  const { findings } = await check('parameter-files.yaml', PROJECT);
  expect(findings.filter((finding) => finding.startsWith('retention-short'))).toEqual(['retention-short Orders']);
});

test('the page names every setting', () => {
  const page = readFileSync(join(__dirname, '../../docs/reference/settings.md'), 'utf8');
  const { $schema, outside, ...others } = SETTINGS_SCHEMA.properties as any;
  expect(Object.keys({ ...others, ...outside.properties }).filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});
