export interface Arn {
  readonly partition: string;
  readonly service: string;
  readonly region: string;
  readonly account: string;
  /** Everything after the account, which may itself hold colons. */
  readonly resource: string;
}

const ARN = /^arn:([^:]*):([^:]*):([^:]*):([^:]*):(.*)$/s;

export function parseArn(text: string): Arn | undefined {
  const fields = ARN.exec(text);
  if (!fields) return undefined;
  return { partition: fields[1], service: fields[2], region: fields[3], account: fields[4], resource: fields[5] };
}

export function formatArn({ partition, service, region, account, resource }: Arn): string {
  return `arn:${partition}:${service}:${region}:${account}:${resource}`;
}

/** The name of a queue or topic: the last part of its ARN. */
export function nameInArn(arn: string): string {
  return arn.slice(arn.lastIndexOf(':') + 1);
}

/** The URL that AWS gives the queue. */
export function queueUrl({ partition, region, account, resource }: Arn): string {
  const domain = partition === 'aws-cn' ? 'amazonaws.com.cn' : 'amazonaws.com';
  return `https://sqs.${region}.${domain}/${account}/${resource}`;
}
