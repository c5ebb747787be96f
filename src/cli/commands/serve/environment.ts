import { EMULATED_SERVICES } from '../../../emulator/services';

/** Variables that would give an SDK other credentials than ours, or send it somewhere else. */
const UNSET = [
  // A profile can take precedence over the keys in the environment.
  ['AWS_PROFILE', 'AWS_DEFAULT_PROFILE', 'AWS_CREDENTIAL_FILE'],
  // The rest of a real session, and older names for the keys.
  ['AWS_SESSION_TOKEN', 'AWS_SECURITY_TOKEN', 'AWS_CREDENTIAL_EXPIRATION', 'AWS_ACCOUNT_ID'],
  ['AWS_ACCESS_KEY', 'AWS_SECRET_KEY', 'AWS_BEARER_TOKEN_BEDROCK'],
  // The roles of CI jobs, pods and tasks.
  ['AWS_ROLE_ARN', 'AWS_WEB_IDENTITY_TOKEN_FILE'],
  ['AWS_CONTAINER_CREDENTIALS_RELATIVE_URI', 'AWS_CONTAINER_CREDENTIALS_FULL_URI'],
  ['AWS_CONTAINER_AUTHORIZATION_TOKEN', 'AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE'],
  // Each of these overrides AWS_ENDPOINT_URL, or makes an SDK reject it.
  Object.values(EMULATED_SERVICES).map(({ name }) => `AWS_ENDPOINT_URL_${name.toUpperCase().replace(' ', '_')}`),
  ['AWS_IGNORE_CONFIGURED_ENDPOINT_URLS', 'AWS_USE_FIPS_ENDPOINT', 'AWS_USE_DUALSTACK_ENDPOINT'],
];

/** The shell commands that point every AWS SDK at the server, and leave it no real credential to find. */
export function shellCommands(endpoint: string, region: string, accessKey = 'test'): string[] {
  const exported = {
    AWS_ENDPOINT_URL: endpoint,
    AWS_REGION: region,
    AWS_DEFAULT_REGION: region,
    AWS_ACCESS_KEY_ID: accessKey,
    AWS_SECRET_ACCESS_KEY: 'test',
    // Code can name a profile itself, and the default profile can hold an endpoint, so the files are hidden too.
    AWS_CONFIG_FILE: '/dev/null',
    AWS_SHARED_CREDENTIALS_FILE: '/dev/null',
    AWS_CREDENTIAL_PROFILES_FILE: '/dev/null',
    BOTO_CONFIG: '/dev/null',
    AWS_EC2_METADATA_DISABLED: 'true',
  };
  return [
    ...UNSET.map((names) => `unset ${names.join(' ')}`),
    ...Object.entries(exported).map(([name, value]) => `export ${name}=${shellWord(value)}`),
  ];
}

function shellWord(text: string): string {
  return /^[\w:./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
