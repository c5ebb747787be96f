import { devNull } from 'node:os';

type Variables = Readonly<Record<string, string>>;

/** All that a child gets of our own environment: what a program needs to start, on any system. */
const INHERITED = [
  ['PATH', 'TMPDIR', 'JAVA_HOME', 'GOROOT', 'GOPATH', 'GOCACHE', 'GOMODCACHE', 'DOTNET_ROOT'],
  ['SystemRoot', 'ComSpec', 'PATHEXT', 'TEMP', 'TMP', 'LOCALAPPDATA'],
].flat();

/** These would give an SDK other credentials than ours, or make it ignore our endpoint. */
const OTHER_CREDENTIALS = /^AWS_((DEFAULT_)?PROFILE$|ROLE_ARN$|WEB_IDENTITY_|CONTAINER_|BEARER_TOKEN_|CREDENTIAL_)/;
const OTHER_ENDPOINTS = /^AWS_(IGNORE_CONFIGURED_ENDPOINT_URLS|USE_(FIPS|DUALSTACK)_ENDPOINT)$/;
export const SERVICE_ENDPOINT = /^AWS_ENDPOINT_URL_/;

export interface VariableSources {
  readonly region: string;
  readonly endpoint: string;
  /** An empty folder, so that nothing finds the user's `~/.aws`. */
  readonly home: string;
  /** Lambda's and the template's. */
  readonly declared: Variables;
  /** From the settings or a test. Only these may give one service an endpoint of its own. */
  readonly overrides: Variables;
}

/** A child's whole environment, but for its access key. */
export function childVariables({ region, endpoint, home, declared, overrides }: VariableSources): Variables {
  const inherited = INHERITED.filter((name) => process.env[name] !== undefined);
  const given = [
    ...Object.entries(declared).filter(([name]) => name !== 'PATH' && !SERVICE_ENDPOINT.test(name)),
    ...Object.entries(overrides),
  ];
  return {
    ...Object.fromEntries(inherited.map((name) => [name, process.env[name]!])),
    HOME: home,
    LANG: 'C.UTF-8',
    TZ: 'UTC',
    AWS_REGION: region,
    AWS_DEFAULT_REGION: region,
    // No X-Ray daemon listens, and its SDKs should not fail for want of a segment.
    AWS_XRAY_CONTEXT_MISSING: 'LOG_ERROR',
    // That warning is about this machine's Node.js, and would count as an error that the handler logged.
    AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
    ...Object.fromEntries(given.filter(([name]) => !OTHER_CREDENTIALS.test(name) && !OTHER_ENDPOINTS.test(name))),
    AWS_ENDPOINT_URL: endpoint,
    AWS_SECRET_ACCESS_KEY: 'emulated',
    AWS_SESSION_TOKEN: 'emulated',
    AWS_CONFIG_FILE: devNull,
    AWS_SHARED_CREDENTIALS_FILE: devNull,
    // Version 1 of Java's SDK reads this instead, and finds the user's home folder whatever HOME says.
    AWS_CREDENTIAL_PROFILES_FILE: devNull,
    BOTO_CONFIG: devNull,
    AWS_EC2_METADATA_DISABLED: 'true',
  };
}
