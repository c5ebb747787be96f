/** One tarball beside each CDK and cdk-nag, beside itself, and alone. Run `npm run compile` first. */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import {
  CLI,
  JEST,
  LONG,
  NEWEST_CDK,
  OLDEST_CDK,
  outcomeOf,
  packInto,
  ROOT,
  shell,
  TSC,
  useApp,
  useFolder,
} from './user';

const tarballFolder = useFolder();
let tarball: string;
beforeAll(async () => {
  tarball = await packInto(tarballFolder);
}, LONG);

/** The app in `apps/install`, with the tarball and these packages installed. */
function useInstallation(packages: () => string) {
  const folder = useApp('install');
  const install = () => `npm init --yes && npm install --no-audit --no-fund "${tarball}" ${packages()}`;
  beforeAll(() => shell(folder, install()), LONG);
  return folder;
}

const PLAIN_QUEUE_FINDINGS = ['AwsSolutions-SQS3 Plain/Jobs/Resource', 'AwsSolutions-SQS4 Plain/Jobs/Resource'];
/** CDK's own template validation takes seconds, and Jest's mark would make a failed synth throw. */
const SYNTH = { CDK_OUTDIR: 'cdk.out', CDK_VALIDATION: 'false', NODE_ENV: '' };

describe.each([
  { cdk: OLDEST_CDK, others: 'constructs@10.3.0', waivers: 'ours' },
  { cdk: OLDEST_CDK, others: 'cdk-nag@2.38.2', waivers: 'ours suppression' },
  { cdk: NEWEST_CDK, others: 'cdk-nag@2.38.2', waivers: 'ours suppression acknowledge' },
  { cdk: NEWEST_CDK, others: 'cdk-nag@3.1.0', waivers: 'ours acknowledge' },
])('with aws-cdk-lib $cdk and $others', ({ cdk, others, waivers }) => {
  const folder = useInstallation(() => `aws-cdk-lib@${cdk} ${others}`);
  const registrations = cdk === NEWEST_CDK ? ['addTo', 'addPlugins'] : ['addTo'];

  test('every construct synthesizes, passes the checks and runs', async () => {
    expect((await outcomeOf(folder, `node ${JEST} everything`)).output).toMatch(/Tests: +2 passed, 2 total/);
  });

  test.each(registrations)('registered by %s, the pack fails a synth for what is not waived', async (registration) => {
    const { exitCode, output } = await outcomeOf(folder, `node pack.js ${registration} none ${waivers}`, SYNTH);
    expect(output).toContain('SafeQueues-no-dlq');
    expect(exitCode).toBe(1);
  });

  test('with each error waived, the synth passes and shows the warnings, and the CLI agrees', async () => {
    const { exitCode, output } = await outcomeOf(folder, `node pack.js addTo ${waivers}`, SYNTH);
    expect(output).toContain('SafeQueues-queue-not-retained');
    expect(output).not.toContain('SafeQueues-no-dlq');
    expect(exitCode).toBe(0);

    const { waived } = JSON.parse((await outcomeOf(folder, `${CLI} check --format json`)).stdout);
    // The first rule is waived on each queue, and the second on the app.
    for (const id of ['no-dlq', 'no-age-alarm']) {
      const queues = waived.filter(({ rule }) => rule === id).map(({ constructPath }) => constructPath.split('/')[1]);
      expect(queues.sort()).toEqual(waivers.split(' ').sort());
    }
  });

  if (others.startsWith('cdk-nag')) {
    test('the AwsSolutions rules for SQS and SNS find fault only with a plain queue', async () => {
      expect(JSON.parse(await shell(folder, 'node aws-solutions.js', SYNTH))).toEqual(PLAIN_QUEUE_FINDINGS);
    });
  } else {
    test('cdk-nag is not installed', () => {
      expect(readdirSync(join(folder, 'node_modules'))).not.toContain('cdk-nag');
    });
  }

  if (others === 'cdk-nag@3.1.0') {
    test("TypeScript takes the pack for a plugin of today's CDK", async () => {
      expect(await outcomeOf(folder, `${TSC} types.ts`)).toMatchObject({ exitCode: 0, output: '' });
    });
  }
});

describe('installed twice', () => {
  const folder = useInstallation(() => `aws-cdk-lib@${NEWEST_CDK} "second-copy@file:${tarball}"`);

  test('the copies work together', async () => {
    expect((await outcomeOf(folder, `node ${JEST} copies`)).output).toMatch(/Tests: +4 passed, 4 total/);
  });
});

describe('installed alone', () => {
  const folder = useInstallation(() => '');
  const template = join(ROOT, 'test/docs/checks/template.yaml');

  test('it brings no other package', () => {
    const installed = readdirSync(join(folder, 'node_modules')).filter((name) => !name.startsWith('.'));
    expect(installed).toEqual(['cdk-safe-queues']);
  });

  test('the CLI and the emulator read a template', async () => {
    expect((await outcomeOf(folder, `${CLI} check "${template}"`)).stdout).toContain('visibility-below-timeout');
    const script = `require('cdk-safe-queues/testing').emulate(process.argv[1], { allowNotChecked: true }).elapsed`;
    expect(await shell(folder, `node --print "${script}" "${template}"`)).toBe('0\n');
  });

  test('importing the constructs says what to install', async () => {
    await expect(shell(folder, `node --eval "require('cdk-safe-queues')"`)).rejects.toThrow(
      'which is not installed. Install it: npm install aws-cdk-lib constructs',
    );
  });
});

describe("with a CDK that is too old, past npm's check", () => {
  const folder = useInstallation(() => '--legacy-peer-deps aws-cdk-lib@2.100.0 constructs');

  test('importing the constructs says which version is needed', async () => {
    await expect(shell(folder, `node --eval "require('cdk-safe-queues')"`)).rejects.toThrow(
      `cdk-safe-queues needs aws-cdk-lib ${OLDEST_CDK} or later, but 2.100.0 is installed.`,
    );
  });
});
