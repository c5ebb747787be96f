import { post } from './api';
import { AppMap } from './app-map';
import { live, Snapshot } from './live';
import { formatAge } from './wording';
import { DAY, HOUR, MINUTE } from '../../common/duration';
import { firstFew, plural } from '../../common/text';
import type { AdvanceAnswer, ConsumerMode } from '../../control/answers';
import { GraphNode } from '../../pages/graph/graph';

export const MESSAGES_A_MINUTE = 6;
/** In seconds: the longest wait for a page. */
const PATIENCE = DAY / 2;
/** In seconds: a recovery lets this much pass at a time, until the app has settled or has had its longest time. */
const SETTLING_STEP = 5 * MINUTE;
const LONGEST_SETTLING = HOUR;

export interface RehearsalPlan {
  readonly queue: GraphNode;
  /** What consumes the queue before and after the outage. */
  readonly healthyMode: ConsumerMode;
  readonly body: string;
}

/** The four steps of an outage. Each gives a sentence about what came of it. */
export class Rehearsal {
  private brokenAt?: number;

  public async startTraffic({ queue, healthyMode, body }: RehearsalPlan): Promise<string> {
    await post('consumer', { queue: queue.arn, mode: healthyMode });
    await post('traffic', { queue: queue.arn, perMinute: MESSAGES_A_MINUTE, body });
    return 'Messages are flowing.';
  }

  public async breakConsumer(plan: RehearsalPlan): Promise<string> {
    const { queue } = plan;
    if (!(await live.refresh()).trafficTo(queue)) await this.startTraffic(plan);
    await post('consumer', { queue: queue.arn, mode: 'failing' });
    this.brokenAt = (await live.refresh()).state.elapsed;
    return 'It now fails on every message.';
  }

  public async waitForPage(): Promise<string> {
    const { page, elapsed } = await post<AdvanceAnswer>('advance', { by: PATIENCE, until: 'page' });
    if (page) {
      const isAfterFault = this.brokenAt !== undefined && this.brokenAt <= elapsed;
      return isAfterFault ? `Paged ${formatAge(elapsed - this.brokenAt!)} into the outage.` : 'A page went out.';
    }
    const { firing } = await live.refresh();
    const alarms = firing.length === 0 ? 'no alarm is' : plural(firing.length, 'alarm is', 'alarms are');
    return `Nobody was paged in ${formatAge(PATIENCE)}; ${alarms} firing.`;
  }

  /** It leaves no traffic and no stand-in behind. */
  public async recover({ queue, healthyMode }: RehearsalPlan): Promise<string> {
    await post('traffic', { queue: queue.arn, perMinute: 0 });
    await post('consumer', { queue: queue.arn, mode: healthyMode });
    // A message that has used up its receives is still dead-lettered, so the replay waits until the queue is empty.
    const drained = await settle((now) => heldIn([queue, ...placesAfter(queue, now.map).filter(isQueue)], now) === 0);
    const deadLetterQueues = placesAfter(queue, drained.map).filter((node) => !isQueue(node));
    const replayed = heldIn(deadLetterQueues, drained);
    for (const node of deadLetterQueues.filter((each) => heldIn([each], drained) > 0)) {
      const isNextInLine = drained.map.targetsOf(queue, 'redrive').includes(node);
      await post('replay', { queue: node.arn, to: isNextInLine ? undefined : queue.arn });
    }
    const end = await settle((now) => now.firing.length === 0 && heldIn([queue, ...deadLetterQueues], now) === 0);
    await post('consumer', { queue: queue.arn, mode: 'normal' });
    this.brokenAt = undefined;
    const replay = replayed === 0 ? 'No dead letter to replay.' : `Replayed ${plural(replayed, 'dead letter')}.`;
    return `${replay} ${describeRest(heldIn([queue, ...deadLetterQueues], end), end)}`;
  }
}

function describeRest(held: number, { firing }: Snapshot): string {
  if (held > 0) return `${plural(held, 'message is', 'messages are')} still not processed.`;
  const names = firing.map(({ label }) => label);
  return names.length === 0 ? 'All clear.' : `Still firing: ${firstFew(names, 1)}.`;
}

async function settle(isSettled: (now: Snapshot) => boolean): Promise<Snapshot> {
  for (let waited = SETTLING_STEP; ; waited += SETTLING_STEP) {
    await post('advance', { by: SETTLING_STEP });
    const now = await live.refresh();
    if (isSettled(now) || waited >= LONGEST_SETTLING) return now;
  }
}

/** Where the queue's failed messages go: its dead-letter queue, or a backoff queue and then the one after that. */
export function placesAfter(queue: GraphNode, map: AppMap): GraphNode[] {
  const reached = new Set([map.node(queue.id) ?? queue]);
  for (const node of reached) for (const next of map.targetsOf(node, 'redrive')) reached.add(next);
  return [...reached].slice(1);
}

export function heldIn(nodes: readonly GraphNode[], now: Snapshot): number {
  return nodes.reduce((sum, node) => sum + (now.queue(node)?.ledger.held ?? 0), 0);
}

function isQueue({ kind }: GraphNode): boolean {
  return kind === 'queue';
}
