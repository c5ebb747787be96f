/** CloudFormation does not look at a live queue. It writes to one only when that queue's own properties change. */
import { isDeepStrictEqual } from 'node:util';
import { isKnown, Value } from '../../aws/unknown';
import { formatDuration } from '../../common/duration';
import { Change } from '../../diff';
import { Pair } from '../../diff/match';
import { DeclaredResource, Written } from '../../topology/declared';
import { driftOf, isResolved, settingOf, TIMES } from '../live-settings';
import { QueueAttributes } from '../queue-attributes';

/** A change to one of these does not reach the queue. */
const NOT_PROPERTIES = ['Condition', 'Conditions', 'Parameters', 'DeletionPolicy', 'UpdateReplacePolicy', 'DependsOn'];

export function propertiesChange({ before, after }: Pair<DeclaredResource>): boolean {
  const names = Object.keys({ ...before.settings, ...after.settings }).filter((name) => !NOT_PROPERTIES.includes(name));
  return names.some((name) => !isDeepStrictEqual(before.settings[name], after.settings[name]));
}

/** For a queue whose properties change: the settings that were changed by hand, and that the update writes over. */
export function overwrittenSettings(
  pair: Pair<DeclaredResource>,
  attributes: QueueAttributes,
  hasSecrets: boolean,
): Value<Change>[] {
  return driftOf(pair.before, attributes).flatMap((drift): Value<Change>[] => {
    if (!isKnown(drift)) return [drift];
    const { name, live } = drift;
    const [before, after] = [pair.before, pair.after].map((side) => settingOf(side, name));
    if (isDeepStrictEqual(live, after)) return [];

    const { part } = pair.after;
    const isWritten = !isDeepStrictEqual(before, after);
    const [now, next] = [live, after].map((value) => show(name, value, hasSecrets || pair.after.concealed.has(name)));
    const byHand = `${name} of ${part.label} was changed outside CloudFormation${now ? `, and is ${now}` : ''}.`;
    const outcome = isWritten
      ? `This deployment overwrites it${next ? `: it will be ${next}` : ''}.`
      : `This deployment updates the queue, which may put it back${next ? ` to ${next}` : ''}.`;
    const losesMessages =
      name === 'MessageRetentionPeriod' ? Number(after) < Number(live) : name === 'RedrivePolicy' && !after;
    const effect = losesMessages ? 'unsafe' : 'worse';
    const fix = 'If the live value is wanted, put it in the template first.';
    return [{ kind: 'overwritten', effect, part, subject: name, message: `${byHand} ${outcome}`, fix }];
  });
}

/** Undefined for a value that is not to be shown. Where there are secrets, any text could be made from one. */
function show(name: string, value: Written | undefined, hasSecrets: boolean): string | undefined {
  if (value === undefined) return 'not set';
  if (typeof value === 'string' && /^\d+$/.test(value)) {
    return TIMES.includes(name) ? formatDuration(Number(value)) : value;
  }
  if (hasSecrets || !isResolved(value)) return undefined;
  return typeof value === 'string' ? value : JSON.stringify(value);
}
