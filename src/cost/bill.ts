import { Load } from './load';
import { Price, PRICE_LIST } from '../aws/prices';
import { Unknown, Value } from '../aws/unknown';
import { sumOf } from '../common/sum';
import { Part } from '../topology';

export interface Charge {
  /** Undefined for what is counted over all the stacks. */
  readonly part?: Part;
  readonly service: 'SQS' | 'SNS' | 'Lambda' | 'CloudWatch' | 'KMS';
  readonly item: string;
  readonly quantity: number;
  readonly price: Price;
  readonly dollars: number;
}

/** A month's bill. */
export interface Bill {
  readonly load: Load;
  readonly prices: typeof PRICE_LIST;
  readonly charges: readonly Charge[];
  readonly total: number;
  /** Whole sentences. */
  readonly assumptions: readonly string[];
  /** What the stacks are billed for, but the total leaves out. */
  readonly notPriced: readonly string[];
}

/** Collects a bill's charges, and what had to be assumed or left out on the way. */
export class Meter {
  private readonly charges: Charge[] = [];
  private readonly assumptions = new Set<string>();
  private readonly notPriced = new Set<string>();

  constructor(readonly load: Load) {}

  public charge(
    part: Part | undefined,
    service: Charge['service'],
    item: string,
    quantity: number,
    price: Price,
  ): void {
    const dollars = (quantity / price.per) * price.dollars;
    if (quantity > 0) this.charges.push({ part, service, item, quantity, price, dollars });
  }

  public assume(sentence: string): void {
    this.assumptions.add(sentence);
  }

  public omit(what: string): void {
    this.notPriced.add(what);
  }

  /** The value, or the fallback and an assumption that says so. */
  public setting<T extends string | number | boolean>(part: Part, property: string, value: Value<T>, fallback: T): T {
    if (!(value instanceof Unknown)) return value;
    this.assume(`${property} of ${part.label} is taken as ${fallback}: ${value.reason}.`);
    return fallback;
  }

  public bill(): Bill {
    const { load, charges } = this;
    const total = sumOf(charges, ({ dollars }) => dollars);
    return {
      load,
      prices: PRICE_LIST,
      charges,
      total,
      assumptions: [...this.assumptions],
      notPriced: [...this.notPriced],
    };
  }
}
