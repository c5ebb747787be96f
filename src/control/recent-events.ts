import { setTimeout as sleep } from 'node:timers/promises';
import { EventsAnswer } from './answers';
import { Endpoint, numberInQuery } from './endpoint';

/** In real milliseconds. A call that waits always waits this long, which keeps a client's loop from spinning. */
const LOOK_EVERY = 100;
const LONGEST_WAIT = 20;

/** Pages, alarms, problems and logs. With `wait`, it answers once they differ from the version `after`. */
export const events: Endpoint<{ readonly after?: string; readonly wait?: string }> = {
  method: 'GET',
  fields: { after: numberInQuery(0, Number.MAX_SAFE_INTEGER), wait: numberInQuery(0, LONGEST_WAIT) },
  async answer({ after, wait = '0' }, app): Promise<EventsAnswer> {
    for (let left = Number(wait) * 1000; left > 0; left -= LOOK_EVERY) {
      await sleep(LOOK_EVERY, undefined, { ref: false });
      if (app.feed.version !== Number(after)) break;
    }
    return { version: app.feed.version, events: app.feed.entries(app.emulator) };
  },
};
