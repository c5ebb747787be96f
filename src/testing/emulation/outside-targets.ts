import { parseArn } from '../../aws/arn';
import { parseJson } from '../../common/json';
import { Emulator, RouteEvent } from '../../emulator';
import { Route, Topology } from '../../topology';

type Delivered = Extract<RouteEvent, { type: 'delivered' }>;

/** Deliveries after which the emulation cannot follow a message: each is listed, unless the test stands in. */
export class OutsideTargets {
  /** By the target's ARN. */
  public readonly standIns = new Map<string, (event: unknown) => void>();

  constructor(private readonly emulator: Emulator) {}

  public notice({ path, content, outside }: Delivered): void {
    const { emulator } = this;
    const fn = emulator.functions.get(path.targetArn);
    if (fn && !fn.hasHandler) emulator.addCaveat(`${fn.label} events`, { kind: 'event-without-handler' });
    if (!outside) return;
    const standIn = this.standIns.get(path.targetArn);
    if (standIn) standIn(eventIn(content.body));
    else if (goesOn(path.targetArn)) emulator.addCaveat(path.targetArn, { kind: 'target-not-run' });
  }
}

/** The routes whose target is no queue, topic or function of the templates. */
export function routesToOutside(topology: Topology): Route[] {
  const isEmulated = (arn: string): boolean => Boolean(topology.queueOrTopic(arn) ?? topology.find('function', arn));
  return topology.all('route').filter(({ targetArn }) => !isEmulated(targetArn));
}

export function eventIn(body: string): unknown {
  return parseJson(body) ?? body;
}

/** An e-mail address, a telephone number, a URL and a log group are where a message is meant to end. */
function goesOn(targetArn: string): boolean {
  const isAddress = /^(https?:|\+?\d+$)|@/.test(targetArn);
  return !isAddress && parseArn(targetArn)?.service !== 'logs';
}
