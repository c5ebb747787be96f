export interface EventFields {
  readonly id: string;
  readonly source: string;
  readonly detailType: string;
  readonly account: string;
  readonly region: string;
  readonly time: Date;
  readonly resources: readonly string[];
  readonly detail: object;
}

/** An event as EventBridge's rules and targets see it. */
export function eventEnvelope(fields: EventFields): object {
  const { id, source, detailType, account, region, time, resources, detail } = fields;
  const wholeSeconds = time.toISOString().replace(/\.\d+Z$/, 'Z');
  return {
    version: '0',
    id,
    'detail-type': detailType,
    source,
    account,
    time: wholeSeconds,
    region,
    resources,
    detail,
  };
}
