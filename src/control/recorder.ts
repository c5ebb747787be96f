import { Feed } from './feed';
import { History } from './history';
import { Emulator, EmulatorEvent } from '../emulator';

export interface Recording {
  readonly history: History;
  readonly feed: Feed;
}

/** Recording costs time on every message, so it goes on only for as long as someone wants it. */
export class Recorder {
  /** Undefined while nobody does. */
  public recording?: Recording;
  private holders = 0;

  constructor(private readonly app: { readonly emulator: Emulator }) {}

  /** Records until the returned function is called. What was recorded is dropped when the last holder lets go. */
  public hold(): () => void {
    if (this.holders++ === 0) this.startAfresh();
    return () => {
      if (--this.holders === 0) this.recording = undefined;
    };
  }

  public startAfresh(): void {
    if (this.holders > 0) this.recording = { history: new History(this.app.emulator), feed: new Feed() };
  }

  public record(event: EmulatorEvent): void {
    if (!this.recording) return;
    this.recording.history.record(event);
    this.recording.feed.record(event, this.app.emulator);
  }
}
