import type { Stack } from 'aws-cdk-lib';
import type { CfnEventBus } from 'aws-cdk-lib/aws-events';
import { homeOf } from '../../actions/context';
import { InputError } from '../../aws/errors';
import { eventEnvelope } from '../../aws/eventbridge/envelope';
import { isJsonObject } from '../../common/json';
import { ANY_VALUE, OptionRules } from '../../common/option-rules';
import { busesWithRules } from '../../topology/buses';
import { BusEvent, BusHandle } from '../api/handles';
import { Reference } from '../api/inputs';
import { Session } from '../emulation/session';
import { noSuchPart } from '../inputs/lookup';
import { checkOptions } from '../inputs/options';
import { isConstruct } from '../inputs/source';

const EVENT_FIELDS: OptionRules<BusEvent> = {
  source: ANY_VALUE,
  detailType: ANY_VALUE,
  detail: ANY_VALUE,
  resources: ANY_VALUE,
};

export class TestBus implements BusHandle {
  public readonly name: string;
  readonly #session: Session;

  constructor(session: Session, reference: Reference) {
    const withRules = busesWithRules(session.topology);
    const name = nameOf(reference);
    if (!withRules.includes(name)) throw noSuchPart('rule on the bus', reference, withRules);
    this.name = name;
    this.#session = session;
  }

  public put(event: BusEvent): void {
    checkOptions('put', event, EVENT_FIELDS);
    const { source, detailType, detail = {}, resources = [] } = event;
    if (!source || !detailType || !isJsonObject(detail)) {
      throw new InputError('An event needs a source and a detailType, and its detail must be an object.');
    }
    const { emulator, topology } = this.#session;
    const { account, region } = homeOf(topology);
    const time = new Date(emulator.clock.timestamp);
    const envelope = eventEnvelope({
      id: emulator.ids.uuid(),
      source,
      detailType,
      account,
      region,
      time,
      resources,
      detail,
    });
    emulator.eventRules.put(this.name, JSON.parse(JSON.stringify(envelope)));
  }
}

/** A bus always has a name in its template, and rules know it by that. */
function nameOf(reference: Reference): string {
  if (!isConstruct(reference)) return reference;
  const bus = (reference.node.defaultChild ?? reference) as Partial<CfnEventBus> & {
    readonly eventBusName?: string;
    readonly stack?: Stack;
  };
  return bus.stack?.resolve(bus.name ?? bus.eventBusName);
}
