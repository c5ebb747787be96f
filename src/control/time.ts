/** The calls that move the app in time. */
import { Endpoint } from './endpoint';
import { clockOf } from './state';
import { DAY, parseDuration } from '../common/duration';
import { OptionRule } from '../common/option-rules';

/** Twice as long as any message lives. */
const LONGEST_ADVANCE = 28 * DAY;

const TIME: OptionRule = {
  accepts: (value) => secondsIn(value) >= 0 && secondsIn(value) <= LONGEST_ADVANCE,
  advice: 'Give a number of seconds, or a time such as "30m" or "2h", of at most 28 days.',
};

export const advance: Endpoint<{ readonly by: number | string }> = {
  method: 'POST',
  fields: { by: TIME },
  required: ['by'],
  async answer({ by }, app) {
    await app.advance(secondsIn(by));
    return clockOf(app.emulator);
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
