/** Whatever differs between the resources and is not told by a sentence of its own. This makes the diff complete. */
import { Change } from './change';
import { Difference, differences } from './differences';
import { match, Matches, Pair } from './match';
import { describeMove } from './move';
import { describeConcealedChange, isConcealed, withoutNoEchoValues } from './no-echo';
import { Pairing } from './pairing';
import { References } from './references';
import { withoutUrlSecrets } from '../aws/sns/endpoint-url';
import { showPlaceholders, withoutStandInAccounts } from '../aws/unknown';
import { groupBy } from '../common/group-by';
import { truncated } from '../common/text';
import { DeclaredResource } from '../topology/declared';

/** The most characters of a value that a sentence quotes. */
const QUOTED_LENGTH = 300;
/** The lifecycle tells when these come, go or move. */
const HAVE_LIFECYCLE = ['AWS::SQS::Queue', 'AWS::SNS::Topic'];

/** The changes that are told, and a neutral one for each difference that none of them accounts for. */
export function withRemainder(changes: readonly Change[], pairing: Pairing): Change[] {
  const references = new References(pairing);
  const { pairs, removed, added } = matchResources(pairing, references);
  const told = withoutNoEchoValues(changes, pairs);
  const toldOf = groupBy(told, ({ part }) => part.id);
  const edits = pairs.flatMap((pair) => {
    const ofResource = toldOf.get(pair.after.part.id) ?? [];
    const accounted = new Set(ofResource.flatMap(({ properties = [] }) => properties));
    // CDK makes the logical ID of a subscription from its URL.
    const isMoveTold = accounted.has('Endpoint') || ofResource.some(({ kind }) => kind === 'deployment');
    return [...(isMoveTold ? [] : move(pair)), ...settingChanges(pair, accounted, references)];
  });
  return [...told, ...removed.filter(isListed).map(removal), ...added.filter(isListed).map(addition), ...edits];
}

function matchResources(pairing: Pairing, references: References): Matches<DeclaredResource> {
  const unlessItHasLifecycle = ({ type }: DeclaredResource, clue: string): string | undefined =>
    HAVE_LIFECYCLE.includes(type) ? undefined : `${type} ${clue}`;
  const { before, after } = pairing.declared;
  return match({ before: before.resources, after: after.resources }, [
    ({ type, part }, side) => `${type} ${side === 'before' ? pairing.idOf(part) : part.id}`,
    (each) => (each.named ? unlessItHasLifecycle(each, withoutStandInAccounts(each.arn)) : undefined),
    (each, side) =>
      hasSettings(each) ? unlessItHasLifecycle(each, references.followingKeyOf(each.settings, side)) : undefined,
  ]);
}

function hasSettings({ settings }: DeclaredResource): boolean {
  return Object.keys(settings).length > 0;
}

function isListed(resource: DeclaredResource): boolean {
  return hasSettings(resource) && !HAVE_LIFECYCLE.includes(resource.type);
}

function addition({ part, noun }: DeclaredResource): Change {
  return { kind: 'resource', effect: 'neutral', part, message: `${part.label} is a new ${noun}.` };
}

function removal({ part, noun, retainedOnDelete }: DeclaredResource): Change {
  const fate = retainedOnDelete ? 'leaves its stack, but is retained' : 'is deleted';
  return { kind: 'resource', effect: 'neutral', part, message: `The ${noun} ${part.label} ${fate}.` };
}

function move({ before, after }: Pair<DeclaredResource>): Change[] {
  if (before.part.id === after.part.id || !isListed(after)) return [];
  const message = `The ${after.noun} ${before.part.label} is replaced. ${describeMove(before.part, after.part)}`;
  return [{ kind: 'resource', effect: 'neutral', part: after.part, message }];
}

function settingChanges(
  pair: Pair<DeclaredResource>,
  accounted: ReadonlySet<string>,
  references: References,
): Change[] {
  const { part } = pair.after;
  const untold = differences({ before: pair.before.settings, after: pair.after.settings }, references).filter(
    ({ path }) => !path.some((_, depth) => accounted.has(path.slice(0, depth + 1).join('.'))),
  );
  return [...groupBy(untold, ({ path }) => path[0])].flatMap(([setting, found]): Change[] => {
    const change = { kind: 'setting', effect: 'neutral', part } as const;
    if (!isConcealed(setting, pair)) return found.map((each) => ({ ...change, ...word(each, part.label, references) }));
    return [{ ...change, subject: setting, message: describeConcealedChange(setting, part) }];
  });
}

function word(
  difference: Difference,
  label: string,
  references: References,
): Pick<Change, 'subject' | 'message' | 'before' | 'after'> {
  const { path, isItem } = difference;
  const subject = showPlaceholders(path.map(withoutUrlSecrets).join('.').replaceAll('.[', '['));
  const before = truncated(references.show(difference.before, 'before', path), QUOTED_LENGTH);
  const after = truncated(references.show(difference.after, 'after', path), QUOTED_LENGTH);
  const name = `${subject} of ${label}`;
  if (isItem && difference.before === undefined) return { subject, after, message: `${name} gains ${after}.` };
  if (isItem) return { subject, before, message: `${name} loses ${before}.` };
  if (before === after) return { subject, message: `${name} changes, in its type or in a part that is not shown.` };
  return { subject, before, after, message: `${name}: ${before} → ${after}.` };
}
