import { DAY } from '../../common/duration';
import { Dialect } from '../dialects/dialect';
import { Assignment, RemoveFix, SetFix } from '../fix';

export function describeSet(fix: SetFix, dialect: Dialect): string {
  const [first, ...rest] = fix.assignments;
  const name = dialect.nameOf(first.setting);
  const all = listAssignments(fix.assignments, dialect);
  const alternative = fix.alternative && listAssignments([fix.alternative], dialect);
  switch (fix.goal) {
    case undefined:
      return alternative ? `Set ${all}, or ${alternative}.` : `Set ${all}.`;
    case 'cover-processing':
      return `Set ${name} to at least ${first.value}.`;
    case 'cover-six-timeouts':
      return `Set ${name} to at least ${first.value}: six times the timeout plus the batching window.`;
    case 'reach-function-timeout':
      return `Raise ${name} to at least ${first.value}; AWS advises six times the timeout plus the batching window.`;
    case 'reach-minimum':
      return `Set ${name} to ${first.value} or more${alternative ? `, or lower ${alternative}` : ''}.`;
    case 'stay-within-limit':
      return `Lower ${name} to ${first.value} or less.`;
    case 'keep-longest': {
      const places = rest[0]?.part ? `, here and on ${rest[0].part.label}` : '';
      return `Raise ${name}${places}; ${withDays(first)} costs nothing more.`;
    }
    case 'outlast-retries':
      return `Raise ${name} to ${withDays(first)}, or lower ${dialect.nameOf('queue.maxReceiveCount')}.`;
    case 'outlast-source':
      return `Set the ${name}${first.part ? ` of ${first.part.label}` : ''} to ${withDays(first)}.`;
    case 'retain-queue':
      return `Set ${all}.`;
    case 'outlive-queue':
      return `Give the key the same ${name} as the queue.`;
    case 'share-reservation': {
      const mappings = new Set(fix.assignments.map(({ part }) => part?.id));
      return `Set ${all} or less${mappings.size > 1 ? ' on each mapping' : ''}, or reserve more.`;
    }
    case 'raise-reservation':
      return `Raise ${name} to ${first.value}, and set ${listAssignments(rest, dialect)}, the least allowed.`;
  }
}

export function describeRemoval({ part, setting, because }: RemoveFix, dialect: Dialect): string {
  const name = dialect.nameOf(setting);
  switch (because) {
    case undefined:
      return part ? `Remove the ${name} of ${part.label}.` : `Remove ${name}.`;
    case 'standard-queue':
      return `Remove ${name}, or make the queue FIFO.`;
    case 'standard-topic':
      return `Remove ${name}, or make the topic FIFO.`;
    case 'not-a-stream':
      return `Remove ${name}. The queue's ${dialect.nameOf('queue.redrive')} governs retries and failures.`;
    case 'smaller-than-topic':
      return `Remove ${name} from the queue.`;
  }
}

/** "A to 1 and B to 2". The same assignment to several parts is said once. */
function listAssignments(assignments: readonly Assignment[], dialect: Dialect): string {
  const phrases = assignments.map(
    ({ setting, value }) => `${dialect.pathOf(setting)} to ${dialect.spellValue(setting, value)}`,
  );
  return [...new Set(phrases)].join(' and ');
}

function withDays({ value }: Assignment): string {
  return `${value} (${Number(value) / DAY} days)`;
}
