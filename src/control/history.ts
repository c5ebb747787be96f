import { EmulatorEvent, World } from '../emulator';

/** The history forgets its older half once it holds this many events, or this many characters of bodies and logs. */
const MOST_EVENTS = 100_000;
const MOST_CHARACTERS = 64 * 1024 * 1024;

/** The recent events of a server that may run for days, from which the stories of messages are told. */
export class History {
  public events: EmulatorEvent[] = [];
  private characters = 0;
  /** The stories that began with this serial, or with an earlier one, may have lost their start. */
  private forgottenUpTo: number;

  constructor({ ids }: Pick<World, 'ids'>) {
    this.forgottenUpTo = ids.nextSerial();
  }

  public record(event: EmulatorEvent): void {
    if (event.type === 'empty-receive') return;
    this.events.push(event);
    this.characters += charactersOf(event);
    while (this.events.length > MOST_EVENTS || this.characters > MOST_CHARACTERS) this.forgetOlderHalf();
  }

  public hasAllOf(origin: number): boolean {
    return origin > this.forgottenUpTo;
  }

  private forgetOlderHalf(): void {
    for (const event of this.events.splice(0, Math.ceil(this.events.length / 2))) {
      this.characters -= charactersOf(event);
      if ('message' in event) this.forget(event.message.origin);
      else if ('content' in event) this.forget(event.content.origin ?? 0);
    }
  }

  private forget(origin: number): void {
    this.forgottenUpTo = Math.max(this.forgottenUpTo, origin);
  }
}

/** The text that the event keeps in memory. A body counts as it arrives and as it leaves, since either may be kept. */
function charactersOf(event: EmulatorEvent): number {
  if (event.type === 'logged') return event.text.length;
  if (event.type === 'sent' || event.type === 'received') return event.message.body.length;
  return 'content' in event ? event.content.body.length : 0;
}
