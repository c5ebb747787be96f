import { EnvironmentVariables } from './execution';
import { parseArn } from '../aws/arn';
import { STAND_IN_REGION } from '../aws/unknown';

/** The variables that could lead an SDK to the developer's own account. */
const CREDENTIAL_VARIABLE =
  /^AWS_(PROFILE|DEFAULT_PROFILE|ROLE_|WEB_IDENTITY_|CONTAINER_|ACCOUNT_ID|CREDENTIAL_|BEARER_TOKEN_)/;

/** The test's own variables, with made-up credentials in place of any real ones. */
export function processEnvironment(region: string): EnvironmentVariables {
  const harmless = Object.entries(process.env).filter(([name]) => !CREDENTIAL_VARIABLE.test(name));
  return {
    ...Object.fromEntries(harmless),
    AWS_REGION: region,
    AWS_DEFAULT_REGION: region,
    AWS_ACCESS_KEY_ID: 'emulated',
    AWS_SECRET_ACCESS_KEY: 'emulated',
    AWS_SESSION_TOKEN: 'emulated',
    AWS_EC2_METADATA_DISABLED: 'true',
  };
}

export function regionOf(arn: string): string {
  return parseArn(arn)?.region || STAND_IN_REGION;
}

/** Reads as the shared variables do until the first change, which goes to a copy. Few invocations change any. */
export function copyOnWrite(shared: EnvironmentVariables): EnvironmentVariables {
  return new Proxy<Overlay>({ shared }, OVERLAY) as unknown as EnvironmentVariables;
}

interface Overlay {
  readonly shared: EnvironmentVariables;
  copy?: EnvironmentVariables;
}

const readable = ({ copy, shared }: Overlay): EnvironmentVariables => copy ?? shared;
const writable = (overlay: Overlay): EnvironmentVariables => (overlay.copy ??= { ...overlay.shared });

const OVERLAY: ProxyHandler<Overlay> = {
  get: (overlay, name) => Reflect.get(readable(overlay), name),
  has: (overlay, name) => Reflect.has(readable(overlay), name),
  ownKeys: (overlay) => Reflect.ownKeys(readable(overlay)),
  getOwnPropertyDescriptor: (overlay, name) => Reflect.getOwnPropertyDescriptor(readable(overlay), name),
  set: (overlay, name, value) => Reflect.set(writable(overlay), name, value),
  deleteProperty: (overlay, name) => Reflect.deleteProperty(writable(overlay), name),
  defineProperty: (overlay, name, descriptor) => Reflect.defineProperty(writable(overlay), name, descriptor),
};
