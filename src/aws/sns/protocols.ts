/** The protocols of a subscription that can take raw message delivery. */
export const RAW_PROTOCOLS: readonly string[] = ['sqs', 'http', 'https', 'firehose'];
