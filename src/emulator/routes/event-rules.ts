import { deliver, DeliveryWorld } from './delivery';
import { DeliveryPath } from './path';
import { targetBody } from './target-input';
import { compileEventPattern } from '../../aws/patterns';
import { RuleTarget } from '../../topology';

interface Rule {
  readonly target: RuleTarget;
  readonly path: DeliveryPath;
  readonly matches: (event: unknown) => boolean;
}

/** The rules of every EventBridge bus. Scheduled rules never fire by themselves. */
export class EventRules {
  private readonly rules: Rule[] = [];

  constructor(private readonly world: DeliveryWorld) {}

  public add(target: RuleTarget, path: DeliveryPath): void {
    const { world } = this;
    const pattern = world.assume(target.id, 'the event pattern', target.pattern, undefined);
    if (!pattern || !world.assume(target.id, 'whether the rule is enabled', target.enabled, true)) return;
    const matches = world.compiled(target.id, () => compileEventPattern(pattern));
    if (matches) this.rules.push({ target, path, matches });
  }

  /**
   * Sends a whole event, envelope and all, to every target whose rule on this bus matches it.
   *
   * @param origin The serial of the event's id, by which its story is found.
   */
  public put(bus: string, event: object, hops?: number, origin: number = this.world.ids.nextSerial()): void {
    for (const { target, path, matches } of this.rules) {
      if (target.eventBus !== bus || !matches(event)) continue;
      const input = this.world.assume(target.id, 'the input', target.input, undefined);
      deliver(this.world, path, { body: targetBody(input, event, this.world.urls), origin, hops });
    }
  }
}
