/** An `IdempotencyTable` keeps a function's finished work under a prefix, which by default is its construct path. */
import { Change } from './change';
import { match } from './match';
import { Pairing } from './pairing';
import { showPlaceholders } from '../aws/unknown';
import { LambdaFunction, Topology } from '../topology';

const PREFIX = 'IDEMPOTENCY_KEY_PREFIX';

/** The functions that no longer find their records, and so repeat the work of any message that comes again. */
export function idempotencyChanges(pairing: Pairing): Change[] {
  const { pairs } = match({ before: keepersIn(pairing.before), after: keepersIn(pairing.after) }, [
    ({ id }) => id,
    prefixOf,
    // A function that is renamed or moved still reads the same queues, or at least uses the same table.
    (fn, side) => queuesOf(fn, pairing[side], pairing),
    ({ environment }) => environment.IDEMPOTENCY_TABLE_NAME,
  ]);
  return pairs.flatMap(({ before, after }): Change[] => {
    const [from, to] = [prefixOf(before), prefixOf(after)];
    if (from === to) return [];
    return [
      {
        kind: 'setting',
        effect: 'unsafe',
        part: after,
        subject: PREFIX,
        message:
          `${PREFIX} of ${after.label}: ${from} → ${to}. ` +
          'It forgets all finished work, so a message that comes again is processed again.',
        fix: `Keep the prefix: give addFunction \`{ keyPrefix: '${from}' }\`.`,
        before: from,
        after: to,
      },
    ];
  });
}

function keepersIn(topology: Topology): LambdaFunction[] {
  return topology.all('function').filter(({ environment }) => PREFIX in environment);
}

function prefixOf({ environment }: LambdaFunction): string {
  return showPlaceholders(environment[PREFIX]);
}

/** The same text on both sides for the same queues. Undefined if it reads none. */
function queuesOf({ arn }: LambdaFunction, topology: Topology, pairing: Pairing): string | undefined {
  const mappings = topology.all('mapping').filter(({ functionArn }) => functionArn === arn);
  const ids = mappings.map(({ queueArn }) => {
    const queue = topology.find('queue', queueArn);
    return queue ? pairing.idOf(queue) : queueArn;
  });
  return ids.length > 0 ? ids.sort().join() : undefined;
}
