import { Clock } from './clock';
import { EmulatorEvent, Listener } from './events';
import { Ids } from './ids';
import { DEFAULT_ASSUMPTIONS, EmulatorOptions, NO_FAULTS } from './options';
import { PublicUrls, URLS_ON_AWS } from './public-urls';
import { Random } from './random';
import { Assumptions } from '../aws/assumptions';
import { Cause, causeKey } from '../aws/cause';
import { AwsError } from '../aws/errors';
import { Caller, Guarded, Denial } from '../aws/iam/access';
import { AccessCache, AccessDecision } from '../aws/iam/access-cache';
import { Faults } from '../aws/sqs/faults';
import { isKnown, Unknown, Value } from '../aws/unknown';
import { SHORTEST_HIDDEN, spellingsOf, withoutSecrets } from '../common/secret';

/** Something that the emulator could not take from the templates, and what it does instead. */
class Caveat extends Unknown {
  /** @param subject The ARN of the resource, or the id of a part that has none. */
  constructor(
    readonly subject: string,
    cause: Cause,
  ) {
    super(cause);
  }
}

/** What all the emulated services share: a clock, a source of chance, a stream of events and a list of caveats. */
export class Simulation {
  public readonly clock: Clock;
  public readonly random: Random;
  public readonly ids: Ids;
  public readonly assumptions: Assumptions;
  public faults: Faults;
  /** What `conceal` hides. */
  public readonly secrets: Set<string>;
  /** A server replaces these with its own. */
  public urls: PublicUrls = URLS_ON_AWS;
  /** How many calls wait for a store's real I/O. A virtual clock must stand still until there are none. */
  public pendingIo = 0;
  private listeners: readonly Listener[] = [];
  private readonly accessCache: AccessCache;
  private readonly caveatsByKey = new Map<string, Caveat>();
  /** The undecided questions of access that already have their caveat. */
  private readonly assumedAccess = new WeakSet<AccessDecision>();

  constructor({
    seed = 1,
    epoch = Date.UTC(2030, 0, 1),
    faults,
    assumptions,
    continues,
    accessCache = new AccessCache(),
  }: EmulatorOptions = {}) {
    this.accessCache = accessCache;
    this.clock = new Clock(continues?.clock.epoch ?? epoch);
    this.clock.now = continues?.clock.now ?? 0;
    this.random = new Random(seed);
    this.ids = continues?.ids ?? new Ids(this.random);
    this.secrets = continues?.secrets ?? new Set();
    this.faults = { ...NO_FAULTS, ...faults };
    this.assumptions = { ...DEFAULT_ASSUMPTIONS, ...assumptions };
  }

  /** Everything so far that was assumed rather than read. A result that rests on one of these is not a pass. */
  public get caveats(): Caveat[] {
    return [...this.caveatsByKey.values()];
  }

  /** Returns a function that stops listening. A listener must not change the emulator, except by setting a timer. */
  public listen(listener: Listener): () => void {
    this.listeners = [...this.listeners, listener];
    return () => {
      this.listeners = this.listeners.filter((other) => other !== listener);
    };
  }

  public emit(event: EmulatorEvent): void {
    for (const listener of this.listeners) listener(event);
  }

  public hasCaveat(subject: string, cause: Cause): boolean {
    return this.caveatsByKey.has(`${subject} ${causeKey(cause)}`);
  }

  public addCaveat(subject: string, cause: Cause): void {
    this.caveatsByKey.set(`${subject} ${causeKey(cause)}`, new Caveat(subject, cause));
  }

  public removeCaveat(subject: string, cause: Cause): void {
    this.caveatsByKey.delete(`${subject} ${causeKey(cause)}`);
  }

  /** Has `conceal` hide this text. */
  public keepSecret(text: string): void {
    if (text.trim().length < SHORTEST_HIDDEN) return;
    if (!this.secrets.has(text)) for (const spelling of spellingsOf(text)) this.secrets.add(spelling);
  }

  /** The text without the secrets that handlers were given. Whatever a handler wrote goes through this to be shown. */
  public conceal(text: string): string {
    return this.secrets.size === 0 ? text : withoutSecrets(text, this.secrets);
  }

  /** A setting's value, or else the fallback and a caveat. */
  public assume<T>(subject: string, setting: string, value: Value<T>, fallback: T): T {
    if (isKnown(value)) return value;
    this.addCaveat(subject, { kind: 'setting-assumed', setting, because: value.cause });
    return fallback;
  }

  /** Compiles a template's filter or pattern. One that AWS would not deploy gives undefined, and a caveat. */
  public compiled<T>(subject: string, compile: () => T): T | undefined {
    try {
      return compile();
    } catch (error) {
      if (!(error instanceof AwsError)) throw error;
      return void this.addCaveat(subject, { kind: 'invalid-filter', awsMessage: error.message });
    }
  }

  /** Why AWS would deny the call. Access that cannot be decided is allowed, with a caveat. */
  public denial(caller: Caller, action: string, guard: Guarded): Denial | undefined {
    const decision = this.accessCache.decide(caller, action, guard);
    const { access } = decision;
    if (access === 'allowed') return undefined;
    if (isKnown(access)) return access;
    if (!this.assumedAccess.has(decision)) {
      this.assumedAccess.add(decision);
      this.addCaveat(guard.arn, { kind: 'access-assumed', action, because: access.cause });
    }
    return undefined;
  }
}
