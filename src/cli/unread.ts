import { Io } from './io';
import { InputError } from '../aws/errors';
import { describeUnbuilt, FileAccount } from '../common/file-account';
import { requireAllRead } from '../template/files/unreadable';
import type { Topology } from '../topology';

const SUBJECTS = ['queue', 'topic', 'mapping', 'pipe', 'route', 'alarm'] as const;

export type UnreadFiles = Pick<FileAccount, 'unreadable' | 'unbuilt'>;

/**
 * For the end of a command, once its results are written: names the projects that were not built, and throws an
 * `InputError` if a file could not be read, since the results then cover only a part.
 */
export function reportUnread(files: UnreadFiles, io: Io): void {
  for (const project of files.unbuilt) io.stderr.write(`warning: ${describeUnbuilt(project)}\n`);
  requireAllRead(files);
}

/** For a command that goes on running, and so cannot end with an error. */
export function warnOfUnread({ unbuilt, unreadable }: UnreadFiles, io: Io): void {
  const problems = [...unbuilt.map(describeUnbuilt), ...unreadable.map(({ message }) => message)];
  for (const problem of problems) io.stderr.write(`warning: ${problem}\n`);
}

/** For `cost` and `diff`: input without a queue or topic is more often a wrong path than an answer. */
export function requireSubjects(topologies: readonly Topology[], files: UnreadFiles, allowEmpty = false): void {
  if (topologies.some(hasSubjects)) return;
  const cause = 'no queue or topic was found in the templates.';
  const mayHideOne = files.unbuilt.length > 0 || topologies.some(({ gaps }) => gaps.length > 0);
  if (mayHideOne) throw new InputError(`${cause} What could not be read may hold one, so settle that first.`);
  if (!allowEmpty) throw new InputError(`${cause} Check the path, or add --allow-empty if there is none.`);
}

/** A stack may hold only the wiring or the alarms of queues that are elsewhere. */
function hasSubjects(topology: Topology): boolean {
  return SUBJECTS.some((kind) => topology.all(kind).length > 0);
}
