/** A delivery policy says how HTTP subscribers are called. A topic has one, and a subscription may have its own. */
import { invalidParameter } from '../../aws/sns/message';
import { DEFAULT_HTTP_RETRIES } from '../../aws/sns/retry-policy';
import { isJsonObject, JsonObject, parseJson } from '../../common/json';

export const DEFAULT_CONTENT_TYPE = 'text/plain; charset=UTF-8';

/** SNS shows every part of a subscription's policy, also those that were not set. */
const UNSET = {
  healthyRetryPolicy: null,
  sicklyRetryPolicy: null,
  throttlePolicy: null,
  requestPolicy: null,
  guaranteed: false,
};

export interface SubscriptionPolicy {
  readonly healthyRetryPolicy: JsonObject;
  readonly requestPolicy: JsonObject;
  readonly throttlePolicy: unknown;
}

/** A topic's policy as SNS shows it once set; empty when it sets nothing. */
export function normalizeDeliveryPolicy(text: string): string {
  const policy = parsePolicy(text);
  if (!isJsonObject(policy.http)) return '';
  const given = Object.entries(policy.http).filter(([, value]) => value !== null);
  return JSON.stringify({ http: { disableSubscriptionOverrides: false, ...Object.fromEntries(given) } });
}

export function effectiveDeliveryPolicy(normalized: string | undefined): string {
  const http: Readonly<Record<string, JsonObject>> = normalized ? JSON.parse(normalized).http : {};
  return JSON.stringify({
    http: {
      disableSubscriptionOverrides: false,
      defaultRequestPolicy: { headerContentType: DEFAULT_CONTENT_TYPE },
      ...http,
      defaultHealthyRetryPolicy: { ...DEFAULT_HTTP_RETRIES, ...http.defaultHealthyRetryPolicy },
    },
  });
}

export function normalizeSubscriptionPolicy(text: string): string {
  return JSON.stringify({ ...UNSET, ...parsePolicy(text) });
}

/** Each part is the subscription's own, unless it has none or the topic forbids that. Both texts are normalized. */
export function effectiveSubscriptionPolicy(ofSubscription: string, ofTopic: string | undefined): SubscriptionPolicy {
  const { http } = JSON.parse(effectiveDeliveryPolicy(ofTopic));
  const own = ofSubscription && !http.disableSubscriptionOverrides ? JSON.parse(ofSubscription) : {};
  return {
    ...UNSET,
    healthyRetryPolicy: { ...DEFAULT_HTTP_RETRIES, ...(own.healthyRetryPolicy ?? http.defaultHealthyRetryPolicy) },
    throttlePolicy: own.throttlePolicy ?? http.defaultThrottlePolicy ?? null,
    requestPolicy: own.requestPolicy ?? http.defaultRequestPolicy,
  };
}

function parsePolicy(text: string): JsonObject {
  const policy = parseJson(text);
  if (!isJsonObject(policy)) throw invalidParameter('DeliveryPolicy: failed to parse JSON.');
  return policy;
}
