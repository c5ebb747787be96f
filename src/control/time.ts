/** The calls that move the app in time. */
import { AdvanceAnswer } from './answers';
import { Endpoint } from './endpoint';
import { isPage } from './paging';
import { clockOf } from './state';
import { DAY, parseDuration } from '../common/duration';
import { oneOf, OptionRule } from '../common/option-rules';
import { EmulatorEvent } from '../emulator';
import { wordingOf } from '../emulator/narration/wording';
import { MAX_SPEED } from '../wire/wall-clock-sync';

/** Twice as long as any message lives. */
const LONGEST_ADVANCE = 28 * DAY;

const TIME: OptionRule = {
  accepts: (value) => secondsIn(value) >= 0 && secondsIn(value) <= LONGEST_ADVANCE,
  advice: 'Give a number of seconds, or a time such as "30m" or "2h", of at most 28 days.',
};

const SPEED: OptionRule = {
  accepts: (value) => typeof value === 'number' && value >= 0 && value <= MAX_SPEED,
  advice: `Give a number from 0 to ${MAX_SPEED}; 0 stops the clock, and 60 is a minute a second.`,
};

export const advance: Endpoint<{ readonly by: number | string; readonly until?: 'page' }> = {
  method: 'POST',
  fields: { by: TIME, until: oneOf(['page']) },
  required: ['by'],
  async answer({ by, until }, app): Promise<AdvanceAnswer> {
    let page: AdvanceAnswer['page'] = until ? null : undefined;
    const endsAtPage = (event: EmulatorEvent): boolean => {
      if (event.type !== 'notified' || !isPage(event, app.emulator)) return false;
      page ??= { alarm: event.alarm.label, text: wordingOf(event, app.emulator).text };
      return true;
    };
    await app.advance(secondsIn(by), until && endsAtPage);
    return { ...clockOf(app.emulator), page };
  },
};

export const speed: Endpoint<{ readonly speed: number }> = {
  method: 'POST',
  fields: { speed: SPEED },
  required: ['speed'],
  answer(input, { server, emulator }) {
    server.clockSync.setSpeed(input.speed);
    return clockOf(emulator);
  },
};

export const reset: Endpoint<object> = {
  method: 'POST',
  fields: {},
  async answer(_, app) {
    await app.reset();
    return clockOf(app.emulator);
  },
};

/** NaN for what is not a time. */
function secondsIn(value: unknown): number {
  if (typeof value === 'number') return value;
  return typeof value === 'string' ? (parseDuration(value) ?? Number(value || NaN)) : NaN;
}
