/** Changes settings in place. */
import { keepRetryTime } from './retry-time';
import { isWrittenOut, locate, Located, notWritten, propertiesPathOf, Site } from './site';
import { Assignment, CLOUDFORMATION, PartName, RemoveFix, SetFix, SetGoal, SettingName } from '../../fixes';
import { KeyPath } from '../../template/files/document';
import { AnyPart } from '../../topology';
import { isPlainValue, notPlain } from '../draft';

/** These stand beside `Properties`. */
const ATTRIBUTES = ['DeletionPolicy', 'UpdateReplacePolicy'];
const PIPE_BATCHING: readonly SettingName[] = ['poller.batchSize', 'poller.batchingWindow'];
/** Another finding may already have asked for more. */
const LEAST_VALUES: readonly (SetGoal | undefined)[] = [
  'reach-minimum',
  'reach-function-timeout',
  'cover-processing',
  'cover-six-timeouts',
];

export function setValues(site: Site, { assignments, goal }: SetFix, atFault: PartName): void {
  for (const assignment of assignments) {
    const part = assignment.part ?? atFault;
    assign(locate(site, part), assignment, goal);
    const coversConsumer = assignment.setting === 'queue.visibilityTimeout' && LEAST_VALUES.includes(goal);
    if (coversConsumer) keepRetryTime(site, locate<'queue'>(site, part));
  }
}

export function removeValue(site: Site, { part, setting }: RemoveFix, atFault: PartName): void {
  const located = locate(site, part ?? atFault);
  located.draft.set(pathOf(located, setting), undefined);
}

function assign(located: Located, { setting, value }: Assignment, goal: SetGoal | undefined): void {
  const { draft, owner } = located;
  const path = pathOf(located, setting);
  const isOfSamFunction = located.part.kind === 'function' && draft.resource(owner).Type !== 'AWS::Lambda::Function';
  const inGlobals = ['Globals', 'Function', path.at(-1)!];
  if (isOfSamFunction && draft.get(path) === undefined && !isPlainValue(draft.get(inGlobals))) {
    throw notPlain(inGlobals);
  }
  // cfn-lint wants both attributes, and a key that is replaced is as lost as one that is deleted.
  const onReplace = ['Resources', owner, 'UpdateReplacePolicy'];
  if (setting === 'key.retainedOnDelete' && draft.get(onReplace) === undefined) draft.set(onReplace, 'Retain');
  const word = CLOUDFORMATION.spellValue(setting, value);
  if (typeof value === 'number' && LEAST_VALUES.includes(goal)) {
    draft.set(path, Math.max(value, Number(draft.get(path)) || 0));
  } else {
    draft.set(path, value === true && word !== 'true' ? word : value);
  }
}

function pathOf(located: Located, setting: SettingName): KeyPath {
  const [first, ...rest] = keysOfSetting(located.part, setting);
  if (first === 'Properties') return [...propertiesPathOf(located), ...rest];
  if (!isWrittenOut(located)) throw notWritten(located.part);
  return ['Resources', located.owner, first, ...rest];
}

/** The keys that lead to a setting from the top of its part's CloudFormation resource. */
export function keysOfSetting({ kind }: Pick<AnyPart, 'kind'>, setting: SettingName): KeyPath {
  const keys = CLOUDFORMATION.pathOf(setting).split('.');
  if (ATTRIBUTES.includes(keys[0])) return keys;
  const isOfPipeSource = kind === 'pipe' && PIPE_BATCHING.includes(setting);
  return ['Properties', ...(isOfPipeSource ? ['SourceParameters', 'SqsQueueParameters'] : []), ...keys];
}
