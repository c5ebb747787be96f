import { InputError } from '../../aws/errors';
import { printable } from '../../common/text';
import { ProgramOptions } from '../api/consumers';
import { TargetHandle } from '../api/handles';
import { Reference } from '../api/inputs';
import { eventIn, routesToOutside } from '../emulation/outside-targets';
import { programStarter } from '../emulation/programs';
import { Session } from '../emulation/session';
import { noSuchPart } from '../inputs/lookup';
import { isConstruct } from '../inputs/source';

export class TestTarget implements TargetHandle {
  public readonly label: string;
  public readonly arn: string;
  readonly #session: Session;

  constructor(session: Session, reference: Reference) {
    const { topology } = session;
    const arns = [...new Set(routesToOutside(topology).map(({ targetArn }) => targetArn))];
    const labelsOf = (some: readonly string[]): string[] => some.map((arn) => topology.labelOf(arn));
    const found = arns.filter((arn) => arn === reference || isCalled(topology.labelOf(arn), reference));
    if (found.length === 0) throw noSuchPart('target that is not emulated called', reference, labelsOf(arns));
    if (found.length > 1) {
      throw new InputError(printable(`More than one target matches. Give one of these ARNs: ${found.join(', ')}.`));
    }
    [this.arn] = found;
    [this.label] = labelsOf(found);
    this.#session = session;
  }

  public get received(): unknown[] {
    return this.#session.events.flatMap((event) =>
      event.type === 'delivered' && event.path.targetArn === this.arn ? [eventIn(event.content.body)] : [],
    );
  }

  public handle<Event>(code: (event: Event) => unknown = () => {}, options: ProgramOptions = {}): void {
    if (typeof code !== 'function') throw new InputError(`The stand-in for ${this.label} must be a function.`);
    const start = programStarter(this.#session, 'handle', this.label, options);
    this.#session.outsideTargets.standIns.set(this.arn, (event) => void start(() => code(event as Event)));
  }
}

/** A label is the path within the stack. */
function isCalled(label: string, reference: Reference): boolean {
  return isConstruct(reference) ? `/${reference.node.path}`.endsWith(`/${label}`) : label === reference;
}
