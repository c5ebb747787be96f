import { topologyFrom } from './topology';
import { EmulatedQueue, Emulator, EmulatorEvent, EmulatorOptions, EmulatedQueueSettings } from '../../src/emulator';

type EventOf<T> = EmulatorEvent & { type: T };

function record(emulator: Emulator) {
  const all: EmulatorEvent[] = [];
  emulator.listen((event) => all.push(event));
  const events = <T extends EmulatorEvent['type']>(type: T) =>
    all.filter((event): event is EventOf<T> => event.type === type);
  return { all, events, secondsOf: (type: EmulatorEvent['type']) => events(type).map(({ at }) => at / 1000) };
}

/** One queue, with a dead-letter queue when `maxReceiveCount` is given. */
export function queueAlone(
  {
    fifo = false,
    maxReceiveCount,
    ...settings
  }: Partial<EmulatedQueueSettings> & { fifo?: boolean; maxReceiveCount?: number } = {},
  options?: EmulatorOptions,
) {
  const emulator = new Emulator(undefined, options);
  const arn = (name: string) => `arn:aws:sqs:us-east-1:000000000000:${name}${fifo ? '.fifo' : ''}`;
  const dlq = new EmulatedQueue(emulator, {
    arn: arn('dlq'),
    fifo,
    settings: { retention: settings.retention ?? 345_600 },
  });
  const redrive = maxReceiveCount ? { targetArn: dlq.arn, maxReceiveCount } : undefined;
  const queue = new EmulatedQueue(emulator, {
    arn: arn('work'),
    fifo,
    settings: { contentBasedDeduplication: fifo, redrive, ...settings },
  });
  return { emulator, clock: emulator.clock, queue, dlq, ...record(emulator) };
}

/** The emulator on a template's resources, with its parts by logical ID. */
export function emulated(resources: Record<string, object>, options?: EmulatorOptions) {
  const topology = topologyFrom(resources);
  const emulator = new Emulator(topology, options);
  const arn = (id: string) =>
    (topology.parts.find((part) => part.logicalId === id && 'arn' in part) as { arn: string }).arn;
  return {
    emulator,
    clock: emulator.clock,
    queue: (id = 'Queue') => emulator.queues.get(arn(id))!,
    topic: (id = 'Topic') => emulator.topics.get(arn(id))!,
    fn: (id = 'Function') => emulator.functions.get(arn(id))!,
    alarm: (id = 'Alarm') => emulator.alarms.get(arn(id))!,
    ...record(emulator),
  };
}

export const bodies = (deliveries: readonly { message: { body: string } }[]) =>
  deliveries.map(({ message }) => message.body);
export const arnOf = (id: string) => ({ 'Fn::GetAtt': [id, 'Arn'] });
export const resource = (type: string, Properties: object = {}) => ({ Type: `AWS::${type}`, Properties });
export const policy = (...Statement: object[]) => ({ Version: '2012-10-17', Statement });
export const allowService = (service: string, Action: string | string[], Condition?: object) => ({
  Effect: 'Allow',
  Principal: { Service: `${service}.amazonaws.com` },
  Action,
  Resource: '*',
  ...(Condition && { Condition }),
});
export const mayInvoke = (service: string, functionId: string) =>
  resource('Lambda::Permission', {
    Action: 'lambda:InvokeFunction',
    FunctionName: { Ref: functionId },
    Principal: `${service}.amazonaws.com`,
  });
