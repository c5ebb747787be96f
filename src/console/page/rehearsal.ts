import { post } from './api';
import { AppMap } from './app-map';
import { live, Snapshot } from './live';
import { requireConsent } from './stand-in';
import { formatAge } from './wording';
import { DAY, HOUR, MINUTE } from '../../common/duration';
import { firstFew, formatCount, plural } from '../../common/text';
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

export interface StepResult {
  readonly text: string;
  /** The app did not do what one would hope. */
  readonly isTroubling?: boolean;
}

/** The four steps of an outage. */
export class Rehearsal {
  private brokenAt?: number;

  public async startTraffic(plan: RehearsalPlan): Promise<StepResult> {
    const { queue, healthyMode, body } = plan;
    await guardOwnMessages(plan);
    await post('consumer', { queue: queue.arn, mode: healthyMode });
    await post('traffic', { queue: queue.arn, perMinute: MESSAGES_A_MINUTE, body });
    return { text: 'Messages are flowing.' };
  }

  public async breakConsumer(plan: RehearsalPlan): Promise<StepResult> {
    const { queue } = plan;
    if (!(await live.refresh()).trafficTo(queue)) await this.startTraffic(plan);
    await post('consumer', { queue: queue.arn, mode: 'failing' });
    this.brokenAt = (await live.refresh()).state.elapsed;
    return { text: 'It now fails on every message.' };
  }

  public async waitForPage(): Promise<StepResult> {
    const { page, elapsed } = await post<AdvanceAnswer>('advance', { by: PATIENCE, until: 'page' });
    if (page) {
      const wait = elapsed - (this.brokenAt ?? Infinity);
      return { text: wait >= 0 ? `Paged ${formatAge(wait)} into the outage.` : 'A page went out.' };
    }
    const { firing } = await live.refresh();
    const alarms = firing.length === 0 ? 'no alarm is' : plural(firing.length, 'alarm is', 'alarms are');
    return { text: `Nobody was paged in ${formatAge(PATIENCE)}; ${alarms} firing.`, isTroubling: true };
  }

  /** It leaves no traffic and no stand-in behind. */
  public async recover(plan: RehearsalPlan): Promise<StepResult> {
    const { queue, healthyMode } = plan;
    await guardOwnMessages(plan);
    await post('traffic', { queue: queue.arn, perMinute: 0 });
    await post('consumer', { queue: queue.arn, mode: healthyMode });
    const start = await live.refresh();
    const everywhere = [queue, ...placesAfter(queue, start.map)];
    // A backoff queue empties by itself, so only the others are replayed.
    const parkingPlaces = everywhere.filter((node) => node.kind !== 'queue' && !start.queue(node)?.runsConsumer);

    // A message that has used up its receives is still dead-lettered, so the replay waits until none is on its way.
    const drained = await settle((now) => heldIn(everywhere, now) === heldIn(parkingPlaces, now));
    for (const node of parkingPlaces.filter((each) => heldIn([each], drained) > 0)) {
      const isNextInLine = start.map.targetsOf(queue, 'redrive').includes(node);
      await post('replay', { queue: node.arn, to: isNextInLine ? undefined : queue.arn });
    }
    const end = await settle((now) => now.firing.length === 0 && heldIn(everywhere, now) === 0);
    await post('consumer', { queue: queue.arn, mode: 'normal' });
    this.brokenAt = undefined;
    return describeRecovery(heldIn(parkingPlaces, drained), heldIn(everywhere, end), end);
  }
}

/** Until the rehearsal's traffic flows, whatever the queue and its dead-letter queues hold is the user's. */
async function guardOwnMessages({ queue, healthyMode }: RehearsalPlan): Promise<void> {
  const now = await live.refresh();
  if (healthyMode !== 'stand-in' || now.trafficTo(queue)) return;
  await requireConsent(queue, heldIn([queue, ...placesAfter(queue, now.map)], now));
}

function describeRecovery(replayed: number, left: number, { firing }: Snapshot): StepResult {
  const replay = replayed === 0 ? 'No dead letter to replay.' : `Replayed ${plural(replayed, 'dead letter')}.`;
  if (left === 0 && firing.length === 0) return { text: `${replay} All clear.` };
  const alarms = firing.map(({ label }) => label);
  const rest = left > 0 ? `Still unprocessed: ${formatCount(left)}.` : `Still firing: ${firstFew(alarms, 1)}.`;
  return { text: `${replay} ${rest}`, isTroubling: true };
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

function heldIn(nodes: readonly GraphNode[], now: Snapshot): number {
  return nodes.reduce((sum, node) => sum + (now.queue(node)?.ledger.held ?? 0), 0);
}
