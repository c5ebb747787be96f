/** `connect` takes an object of options, or a port and a host. Node's own callers wrap either in an array. */
export function hostOfConnectCall(args: unknown[]): string {
  const [first, second] = args.flat() as [{ host?: string } | number, unknown];
  return String(typeof first === 'object' ? first?.host : second);
}

/** The host as a socket takes it, which for an IPv6 address is without the brackets. */
export function hostOfUrl({ hostname }: URL): string {
  return hostname.replace(/^\[|\]$/g, '');
}
