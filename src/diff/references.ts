import { Side } from './match';
import { Pairing } from './pairing';
import { isUrlEndpoint, schemeAndHost, withoutUrlSecrets } from '../aws/sns/endpoint-url';
import { showPlaceholders, withoutStandInAccounts } from '../aws/unknown';
import { Written } from '../topology/declared';

/** Compares and shows written values, in which ARNs, URLs and names stand for resources. */
export class References {
  /** The new ARN, URL and name of each queue and topic, by the old. */
  private readonly successors = new Map<string, string>();
  private readonly arnsByUrl = new Map<string, string>();

  constructor(private readonly pairing: Pairing) {
    const queues = pairing.pairs(pairing.before.all('queue'));
    for (const { before, after } of [...queues, ...pairing.pairs(pairing.before.all('topic'))]) {
      this.successors.set(before.arn, after.arn).set(before.name, after.name);
    }
    for (const { before, after } of queues) this.successors.set(before.url, after.url);
    for (const side of [pairing.before, pairing.after]) {
      for (const { url, arn } of side.all('queue')) this.arnsByUrl.set(url, arn);
    }
  }

  /** Equal for equal values. */
  public keyOf(value: Written | undefined): string {
    return withoutStandInAccounts(JSON.stringify(value) ?? '');
  }

  /** Also equal where the new value only follows a queue or topic that is replaced, which is told once, of that. */
  public followingKeyOf(value: Written | undefined, side: Side): string {
    if (side === 'after') return this.keyOf(value);
    return this.keyOf(mapTexts(value, (text) => this.successors.get(text) ?? text));
  }

  /** The value with labels for ARNs, and with only the scheme and host of each URL. */
  public show(value: Written | undefined, side: Side, path: readonly string[]): string {
    const showText = (text: string, isEndpoint: boolean): string => {
      const arn = this.arnsByUrl.get(text) ?? text;
      if (arn.startsWith('arn:')) {
        return withoutUrlSecrets(withoutStandInAccounts(this.pairing[side].labelOf(arn, showPlaceholders)));
      }
      return showPlaceholders(isEndpoint && isUrlEndpoint('', text) ? schemeAndHost(text) : withoutUrlSecrets(text));
    };
    const shown = mapTexts(value, showText, path.includes('Endpoint'));
    if (shown === undefined) return 'not set';
    return typeof shown === 'string' && shown !== '' ? shown : withoutUrlSecrets(JSON.stringify(shown));
  }
}

function mapTexts(
  value: Written | undefined,
  change: (text: string, isEndpoint: boolean) => string,
  isEndpoint = false,
): Written | undefined {
  if (typeof value === 'string') return change(value, isEndpoint);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change, isEndpoint) ?? null);
  const entries = Object.entries(value);
  return Object.fromEntries(
    entries.map(([key, item]) => [key, mapTexts(item, change, isEndpoint || key === 'Endpoint')]),
  );
}
