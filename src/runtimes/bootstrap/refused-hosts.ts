import { isAws } from '../../aws/hosts';

/** The URL of the proxy that reports a process's refused connections. */
export const PROXY_VARIABLE = 'CDK_SAFE_QUEUES_PROXY';
/** The AWS hosts that the user lets a process reach, with commas between them. */
const ALLOWED_VARIABLE = 'CDK_SAFE_QUEUES_ALLOW_HOSTS';

/** Whether a process with these variables is kept from the host. */
export function isRefused(host: string, variables: Readonly<Record<string, string | undefined>>): boolean {
  const allowed = variables[ALLOWED_VARIABLE]?.toLowerCase().split(/[\s,]+/) ?? [];
  return isAws(host) && !allowed.includes(host.toLowerCase());
}

export function describeRefusal(host: string): string {
  return (
    `${host} is on AWS, so the connection was refused. Use an SDK that reads AWS_ENDPOINT_URL, and give it no ` +
    `endpoint. If the code should reach this host, add it to ${ALLOWED_VARIABLE} in the handler's environment.`
  );
}
