/** An `IdempotencyTable` keeps a function's finished work under a prefix, which by default is its construct path. */
import { Change } from './change';
import { match } from './match';
import { Pairing } from './pairing';
import { showPlaceholders } from '../aws/unknown';
import { LambdaFunction, Topology } from '../topology';

const PREFIX = 'IDEMPOTENCY_KEY_PREFIX';
const TABLE = 'IDEMPOTENCY_TABLE_NAME';
const FORGETS = 'It forgets all finished work, so a message that comes again is processed again.';

/** The functions that no longer find their records, and so repeat the work of any message that comes again. */
export function idempotencyChanges(pairing: Pairing): Change[] {
  const { pairs } = match({ before: keepersIn(pairing.before), after: keepersIn(pairing.after) }, [
    ({ id }) => id,
    (fn) => valueIn(fn, PREFIX),
    // A function that is renamed or moved still reads the same queues or, if it reads none, uses the same table.
    (fn, side) => queuesOf(fn, pairing[side], pairing) ?? valueIn(fn, TABLE),
  ]);
  return pairs.flatMap(({ before, after }) => [
    ...changeOf(TABLE, before, after, () => 'Keep the table: give it its old logical ID and name.'),
    ...changeOf(PREFIX, before, after, (from) => `Keep the prefix: give addFunction \`{ keyPrefix: '${from}' }\`.`),
  ]);
}

function changeOf(
  variable: string,
  before: LambdaFunction,
  after: LambdaFunction,
  fixFor: (from: string) => string,
): Change[] {
  const [from, to] = [before, after].map((fn) => valueIn(fn, variable));
  if (from === to || [before, after].some(({ environment }) => !(variable in environment))) return [];
  const message = `${variable} of ${after.label}: ${from} → ${to}. ${FORGETS}`;
  return [
    {
      kind: 'setting',
      effect: 'unsafe',
      part: after,
      subject: variable,
      message,
      fix: fixFor(from),
      before: from,
      after: to,
    },
  ];
}

function keepersIn(topology: Topology): LambdaFunction[] {
  return topology.all('function').filter(({ environment }) => PREFIX in environment);
}

function valueIn({ environment }: LambdaFunction, variable: string): string {
  return showPlaceholders(environment[variable] ?? '');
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
