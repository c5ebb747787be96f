import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { scratchFile } from './support/files';

const LIB = join(__dirname, '../../lib');
const ROLE = 'arn:aws:iam::123456789012:role/on-call';
const LATER = '2999-01-01T00:00:00Z';
const keys = (id: string) => `aws_access_key_id = ${id}\naws_secret_access_key = secret`;
const node = async (script: string, options = {}) =>
  (await promisify(execFile)(process.execPath, ['-e', script], options)).stdout.trim();

/** Plays STS, SSO and a container's agent. As SQS, it answers with the signature that it was sent. */
const server = createServer(async (request, response) => {
  const action = new URLSearchParams(await text(request)).get('Action');
  if (action) {
    const credentials =
      `<AccessKeyId>${action}</AccessKeyId><SecretAccessKey>s</SecretAccessKey>` +
      `<SessionToken>t</SessionToken><Expiration>${LATER}</Expiration>`;
    const result = `<${action}Result><Credentials>${credentials}</Credentials></${action}Result>`;
    response.end(`<${action}Response>${result}</${action}Response>`);
  } else if (request.url.startsWith('/federation')) {
    response.end(
      JSON.stringify({
        roleCredentials: { accessKeyId: 'sso', secretAccessKey: 's', sessionToken: 't', expiration: Date.parse(LATER) },
      }),
    );
  } else if (request.url === '/container') {
    response.end(JSON.stringify({ AccessKeyId: 'container', SecretAccessKey: 's', Token: 't', Expiration: LATER }));
  } else {
    response.end(JSON.stringify({ QueueUrl: request.headers.authorization }));
  }
});
const url = () => `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => void server.close());

/** A home folder with the bundle in it, far from any node_modules. */
function home(files: Record<string, string>) {
  const folder = scratchFile();
  for (const [name, content] of Object.entries({ token: 'jwt', ...files })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  copyFileSync(join(LIB, 'dlq/sdk.js'), join(folder, 'sdk.js'));
  return { cwd: folder, env: { HOME: folder, USERPROFILE: folder, AWS_EC2_METADATA_DISABLED: 'true' } };
}

const PROCESS_OUTPUT = JSON.stringify({ Version: 1, AccessKeyId: 'process', SecretAccessKey: 's' });
const SSO_CONFIG = `[default]\nsso_session = work\nsso_account_id = 123456789012\nsso_role_name = on-call
[sso-session work]\nsso_region = us-east-1\nsso_start_url = https://sso.example`;
const SSO_TOKEN = `.aws/sso/cache/${createHash('sha1').update('work').digest('hex')}.json`;

test.each([
  ['environment', {}, () => ({ AWS_ACCESS_KEY_ID: 'environment', AWS_SECRET_ACCESS_KEY: 's' })],
  ['profile', { '.aws/credentials': `[prod]\n${keys('profile')}` }, () => ({ AWS_PROFILE: 'prod' })],
  [
    'process',
    {
      '.aws/config': `[default]\ncredential_process = "${process.execPath}" keys.js`,
      'keys.js': `console.log('${PROCESS_OUTPUT}')`,
    },
    () => ({}),
  ],
  [
    'AssumeRole',
    { '.aws/config': `[default]\nrole_arn = ${ROLE}\nsource_profile = base\n[profile base]\n${keys('base')}` },
    () => ({}),
  ],
  ['AssumeRoleWithWebIdentity', {}, () => ({ AWS_WEB_IDENTITY_TOKEN_FILE: 'token', AWS_ROLE_ARN: ROLE })],
  [
    'sso',
    { '.aws/config': SSO_CONFIG, [SSO_TOKEN]: JSON.stringify({ accessToken: 't', expiresAt: LATER }) },
    () => ({}),
  ],
  ['container', {}, () => ({ AWS_CONTAINER_CREDENTIALS_FULL_URI: `${url()}/container` })],
])('the bundle alone signs with credentials from %s', async (source, files, variables) => {
  const { cwd, env } = home(files);
  const script = `require('./sdk').createClient({}).then(async (client) => {
    console.log((await client.send('GetQueueUrl', { QueueName: 'q' })).QueueUrl);
    client.close();
  })`;
  expect(
    await node(script, { cwd, env: { ...env, AWS_REGION: 'us-east-1', AWS_ENDPOINT_URL: url(), ...variables() } }),
  ).toContain(`Credential=${source}/`);
});

test('--profile brings its Region and endpoint', async () => {
  const place = home({
    '.aws/config': `[profile local]\nregion = eu-west-1\nendpoint_url = ${url()}\n${keys('local')}`,
  });
  const script =
    "require('./sdk').createClient({ profile: 'local' }).then(({ region, endpoint }) => console.log(region, endpoint))";
  expect(await node(script, place)).toBe(`eu-west-1 ${url()}`);
});

test('the bundle is small, and its licences are beside it', () => {
  expect(statSync(join(LIB, 'dlq/sdk.js')).size).toBeLessThan(550_000);
  const licences = readFileSync(join(LIB, 'dlq/sdk.LICENSES.txt'), 'utf8');
  expect(licences).toMatch(/@aws-sdk\/client-sqs [^]*Apache License/);
});

test.each(
  [
    ['dlq', '--help'],
    ['dlq', 'replay', '--help'],
    ['serve', '--help'],
  ].map((args) => [args.join(' '), args]),
)('%s does not load the SDK', async (_, args) => {
  const script = `const quiet = { write() {} };
    require(${JSON.stringify(join(LIB, 'cli/run.js'))}).run(${JSON.stringify(args)}, { stdout: quiet, stderr: quiet })
      .then(() => console.log(Object.keys(require.cache).join('\\n')))`;
  const loaded = await node(script);
  expect(loaded).toMatch(new RegExp(`${args[0]}(.index)?\\.js`));
  expect(loaded).not.toMatch(/dlq.sdk\.js|@aws-sdk/);
});
