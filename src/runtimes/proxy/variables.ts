/** The variables that lead a process to our proxy, and those by which it had a proxy of its own. */
import { join } from 'node:path';
import { isAws } from '../../aws/hosts';
import { PROXY_VARIABLE } from '../bootstrap/refused-hosts';
import { BOOTSTRAPS } from '../launch/paths';
import { Program } from '../processes/child';

type Variables = Program['variables'];

const SCHEMES = ['http', 'https'];
const THIS_MACHINE = ['localhost', '127.0.0.1', '::1'];

/** All the program's variables, with those that send its connections through the proxy at this URL. */
export function variablesThrough(proxy: URL, { variables, guardsItself }: Program): Variables {
  const named = { ...variables, [PROXY_VARIABLE]: proxy.origin };
  if (guardsItself) return named;
  // A proxy that we cannot pass calls on to, such as one for SOCKS, stays in charge.
  const replaced = SCHEMES.filter((scheme) => !writtenProxy(scheme, variables) || ownProxy(scheme, variables));
  const exempt = exemptHosts(variables).filter((entry) => !mayCoverAws(entry));
  const guard = `--require ${JSON.stringify(join(BOOTSTRAPS, 'node-guard.js'))}`;
  return {
    ...named,
    ...Object.fromEntries(replaced.flatMap((scheme) => inBothCases(`${scheme}_proxy`, proxy.origin))),
    ...Object.fromEntries(inBothCases('no_proxy', [...THIS_MACHINE, ...exempt].join(','))),
    NODE_OPTIONS: [guard, variables.NODE_OPTIONS].join(' ').trim(),
    JAVA_TOOL_OPTIONS: [javaOptions(proxy, exempt), variables.JAVA_TOOL_OPTIONS].join(' ').trim(),
  };
}

/** Whether the line is a JVM's notice of options that are all ours, and so nothing that the code logged. */
export function isJavaNotice(line: string): boolean {
  return /^Picked up JAVA_TOOL_OPTIONS: -Dhttp\.proxyHost=127\.0\.0\.1 .* -Dhttp\.nonProxyHosts=\S+$/.test(line);
}

/** The HTTP proxy that the template or the settings name for this scheme. */
export function ownProxy(scheme: string, variables: Variables): URL | undefined {
  const written = writtenProxy(scheme, variables);
  const url = written?.includes('://') ? written : `http://${written}`;
  return written && /^https?:/.test(url) && URL.canParse(url) ? new URL(url) : undefined;
}

/** Whether the program's own `NO_PROXY` covers the host. The program itself may no longer see that entry. */
export function isExempt(host: string, variables: Variables): boolean {
  return exemptHosts(variables).some((entry) => `.${host}`.endsWith(`.${domainOf(entry)}`));
}

function writtenProxy(scheme: string, variables: Variables): string | undefined {
  if (exemptHosts(variables).includes('*')) return undefined;
  return inEitherCase(`${scheme}_proxy`, variables) ?? inEitherCase('all_proxy', variables);
}

function exemptHosts(variables: Variables): string[] {
  return inEitherCase('no_proxy', variables)?.match(/[^\s,]+/g) ?? [];
}

/** A function in a VPC often exempts `.amazonaws.com` from its proxy, and that must not exempt it from ours. */
function mayCoverAws(entry: string): boolean {
  const domain = domainOf(entry);
  return isAws(domain) || ['', 'com', 'cn', 'com.cn', 'eu', 'amazon.com'].includes(domain);
}

function domainOf(entry: string): string {
  return entry.toLowerCase().replace(/^\*?\.?|:\d+$/g, '');
}

/** Java itself, and its SDK before version 2.21, read only these. Options that follow them win. */
function javaOptions({ hostname, port }: URL, exempt: readonly string[]): string {
  const proxies = SCHEMES.map((scheme) => `-D${scheme}.proxyHost=${hostname} -D${scheme}.proxyPort=${port}`);
  const patterns = ['localhost', '127.*', '[::1]', ...exempt.map((entry) => entry.replace(/^\./, '*.'))];
  return `${proxies.join(' ')} -Dhttp.nonProxyHosts=${patterns.join('|')}`;
}

function inEitherCase(name: string, variables: Variables): string | undefined {
  return variables[name] || variables[name.toUpperCase()] || undefined;
}

function inBothCases(name: string, value: string): [name: string, value: string][] {
  return [
    [name, value],
    [name.toUpperCase(), value],
  ];
}
