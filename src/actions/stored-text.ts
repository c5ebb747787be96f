import { reportAssumption } from './call-reports';
import { Context } from './context';
import { withQueueUrlsAt } from './sqs/address';
import { hasPlaceholder } from '../aws/unknown';

/** The value of a parameter or a secret, as a caller gets it. No queue URL in it may lead the caller's SDK to AWS. */
export function servedText(name: string, text: string, context: Context): string {
  const { topology, options } = context;
  if (hasPlaceholder(text)) reportAssumption({ kind: 'stored-stand-in', name }, context);
  return options.endpoint === undefined ? text : withQueueUrlsAt(options.endpoint, text, topology);
}

/** Follows AWS's own message for a parameter or a secret that does not exist. */
export function whereToPut(name: string, section: 'ssmParameters' | 'secrets'): string {
  return `Give ${name} a value under "${section}" in cdk-safe-queues.yaml.`;
}
