/** When SNS tries an HTTP subscriber again. */
import { JsonObject } from '../../common/json';

/** A delivery policy's `healthyRetryPolicy`, where it says nothing. Delays are in seconds. */
export const DEFAULT_HTTP_RETRIES = {
  minDelayTarget: 20,
  maxDelayTarget: 20,
  numRetries: 3,
  numMaxDelayRetries: 0,
  numNoDelayRetries: 0,
  numMinDelayRetries: 0,
  backoffFunction: 'linear',
};

const MOST_RETRIES = 100;
const LONGEST_DELAY = 3600;

type NumberSetting = Exclude<keyof typeof DEFAULT_HTTP_RETRIES, 'backoffFunction'>;

/** SNS takes any other status outside 2xx as final. */
export function isRetriedStatus(status: number): boolean {
  return status >= 500 || status === 429;
}

/** The seconds before each retry: none at first, then the least, then more and more, then the most. */
export function retryDelays(policy: JsonObject): number[] {
  const read = (name: NumberSetting, min: number, max: number): number => {
    const value = policy[name];
    const given = typeof value === 'number' || typeof value === 'string' ? Math.trunc(Number(value)) : NaN;
    return Math.min(max, Math.max(min, Number.isNaN(given) ? DEFAULT_HTTP_RETRIES[name] : given));
  };
  const count = (name: NumberSetting): number => read(name, 0, MOST_RETRIES);
  const most = read('maxDelayTarget', 1, LONGEST_DELAY);
  const least = read('minDelayTarget', 1, most);
  const before = [...repeated(0, count('numNoDelayRetries')), ...repeated(least, count('numMinDelayRetries'))];
  const after = repeated(most, count('numMaxDelayRetries'));
  const steps = Math.max(0, count('numRetries') - before.length - after.length);
  const isLinear = policy.backoffFunction === undefined || policy.backoffFunction === 'linear';
  const backoff = Array.from({ length: steps }, (_, step) => {
    const progress = step / Math.max(1, steps - 1);
    return Math.round(isLinear ? least + (most - least) * progress : least * (most / least) ** progress);
  });
  return [...before, ...backoff, ...after].slice(0, count('numRetries'));
}

function repeated(delay: number, times: number): number[] {
  return Array<number>(times).fill(delay);
}
