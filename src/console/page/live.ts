import { get } from './api';
import { AppMap } from './app-map';
import type {
  AlarmStatus,
  AppState,
  EventsAnswer,
  FeedEntry,
  FunctionStatus,
  QueueStatus,
} from '../../control/answers';
import { AppGraph, GraphNode } from '../../pages/graph/graph';

/** In real milliseconds. */
const REFRESH_EVERY = 400;
const RETRY_AFTER = 1000;
/** In real seconds: how long the server holds each call of a page that nobody looks at. */
const WAIT_WHILE_HIDDEN = '3';

/** The app at one moment. */
export class Snapshot {
  private readonly queues: ReadonlyMap<string, QueueStatus>;
  private readonly functions: ReadonlyMap<string, FunctionStatus>;
  private readonly alarms: ReadonlyMap<string, AlarmStatus>;

  /** @param map It stays the same object for as long as the graph stays the same. */
  constructor(
    readonly map: AppMap,
    readonly state: AppState,
    readonly events: readonly FeedEntry[],
  ) {
    this.queues = new Map(state.queues.map((queue) => [queue.arn, queue]));
    this.functions = new Map(state.functions.map((fn) => [fn.arn, fn]));
    this.alarms = new Map(state.alarms.map((alarm) => [alarm.arn, alarm]));
  }

  /** The alarms that are a sign of trouble. */
  public get firing(): AlarmStatus[] {
    return this.state.alarms.filter(({ state, onlyScales }) => state === 'ALARM' && !onlyScales);
  }

  /** Undefined unless the node is a queue that the server holds. */
  public queue({ arn }: GraphNode): QueueStatus | undefined {
    return this.queues.get(arn);
  }

  /** Undefined unless the node is a function that something invokes with no queue between. */
  public invoked(node: GraphNode): FunctionStatus | undefined {
    const fn = this.functions.get(node.arn);
    const isInvoked = (): boolean => this.map.linesInto(node).some(({ kind }) => kind !== 'polling');
    return fn && (fn.consumer !== 'normal' || isInvoked()) ? fn : undefined;
  }

  public alarm(arn: string): AlarmStatus | undefined {
    return this.alarms.get(arn);
  }

  public trafficTo({ arn }: GraphNode): AppState['traffic'][number] | undefined {
    return this.state.traffic.find((stream) => stream.arn === arn);
  }

  /** The time of day, in UTC as in the server's log, so many seconds after its start. */
  public timeOfDay(at: number): string {
    const start = Date.parse(this.state.time) - this.state.elapsed * 1000;
    return new Date(start + at * 1000).toISOString().slice(11, 19);
  }
}

/** A piece of the page that is drawn once and then changed in place, so that focus and typing are left alone. */
export interface LiveView {
  readonly root: HTMLElement;
  update(now: Snapshot): void;
}

export interface LiveListener {
  onSnapshot(now: Snapshot): void;
  onFailure(error: Error): void;
}

/** Keeps the page in step with the server. */
class Live {
  private listener!: LiveListener;
  private map = new AppMap({ nodes: [], lines: [] });
  private graphVersion?: string;
  private lastRefresh: Promise<unknown> = Promise.resolve();

  public async follow(listener: LiveListener): Promise<never> {
    this.listener = listener;
    let version = 0;
    for (;;) {
      try {
        await this.refresh();
        await sleep(REFRESH_EVERY);
        // A hidden tab's timers may run only once a minute, so there the server sets the pace, and keeps recording.
        while (document.hidden) {
          ({ version } = await get<EventsAnswer>('events', { after: `${version}`, wait: WAIT_WHILE_HIDDEN }));
        }
      } catch (error) {
        listener.onFailure(error as Error);
        await sleep(RETRY_AFTER);
      }
    }
  }

  /** Shows the app as it is now. Refreshes take turns, so that an older answer never replaces a newer one. */
  public refresh(): Promise<Snapshot> {
    const result = this.lastRefresh.then(() => this.load());
    this.lastRefresh = result.catch(() => {});
    return result;
  }

  private async load(): Promise<Snapshot> {
    const state = await get<AppState>('state');
    const { events } = await get<EventsAnswer>('events');
    if (state.graphVersion !== this.graphVersion) {
      const { version, ...graph } = await get<AppGraph & { version: string }>('graph');
      this.graphVersion = version;
      if (JSON.stringify(graph) !== JSON.stringify(this.map.graph)) this.map = new AppMap(graph);
      // The app changed between the two calls, and a state must fit its graph.
      if (version !== state.graphVersion) return this.load();
    }
    const now = new Snapshot(this.map, state, events);
    this.listener.onSnapshot(now);
    return now;
  }
}

export const live = new Live();

function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
