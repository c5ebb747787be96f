/** The calls that read the app, and change nothing. */
import { addressOf } from './address';
import { AppState, ClockReading, FunctionStatus, MessagesAnswer, MessageView, QueueStatus } from './answers';
import { replayStatusOf } from './dead-letters';
import { Endpoint, numberInQuery, TEXT } from './endpoint';
import { queueCalled } from './find';
import { graphVersionOf } from './live-graph';
import { ServedApp } from './served-app';
import { Emulator, Message } from '../emulator';
import { notCheckedIn } from '../emulator/narration/not-checked';
import { isScaling } from '../topology';

/** How many messages one call shows. */
const MOST_MESSAGES = 100;

export const state: Endpoint<object> = {
  method: 'GET',
  fields: {},
  answer(_, app, calledAt): AppState {
    const { emulator } = app;
    const alarms = [...emulator.alarms.values()].map(({ alarm, state: alarmState, firedAt }) => ({
      label: alarm.label,
      logicalId: alarm.logicalId,
      arn: alarm.arn,
      state: alarmState,
      firedAt: firedAt === undefined ? null : firedAt / 1000,
      onlyScales: isScaling(alarm),
    }));
    return {
      ...clockOf(emulator),
      speed: app.server.clockSync.speed,
      graphVersion: graphVersionOf(app),
      queues: queueStatuses(app, calledAt),
      functions: functionStatuses(app),
      ledger: emulator.ledger.total(),
      alarms,
      traffic: app.traffic.status,
      notChecked: notCheckedIn(emulator),
    };
  },
};

interface MessagesInput {
  readonly queue: string;
  readonly id?: string;
  readonly limit?: string;
  readonly maxLength?: string;
}

export const messages: Endpoint<MessagesInput> = {
  method: 'GET',
  fields: { queue: TEXT, id: TEXT, limit: numberInQuery(1, MOST_MESSAGES), maxLength: numberInQuery(0, 2 ** 20) },
  required: ['queue'],
  answer({ queue: name, id, limit = MOST_MESSAGES, maxLength = Infinity }, { emulator, server }): MessagesAnswer {
    const queue = queueCalled(name, emulator, server.endpoint);
    const wanted = queue.store.oldest(Number(limit)).filter((message) => id === undefined || message.id === id);
    return { total: queue.size, messages: wanted.map((message) => viewOf(message, Number(maxLength))) };
  },
};

export function clockOf({ clock }: Emulator): ClockReading {
  return { time: new Date(clock.timestamp).toISOString(), elapsed: clock.now / 1000 };
}

function queueStatuses({ emulator, consumers, runner }: ServedApp, calledAt: string): QueueStatus[] {
  const consumed = new Set([
    ...[...emulator.mappings.values()].filter(({ fn }) => fn.hasHandler).map(({ queue }) => queue.arn),
    ...(runner?.workers ?? []).filter(({ launcher }) => launcher).map(({ worker }) => worker.queueArn),
  ]);
  return [...emulator.queues.values()].map((queue) => {
    const { visible, inFlight, delayed } = queue.store;
    const [oldest] = queue.store.oldest(1);
    return {
      ...addressOf(queue, emulator, calledAt),
      fifo: queue.fifo,
      visible,
      inFlight,
      delayed,
      oldestAge: oldest ? (emulator.clock.now - oldest.sentAt) / 1000 : null,
      ledger: emulator.ledger.of(queue),
      consumer: consumers.modeOf(queue),
      runsConsumer: consumed.has(queue.arn),
      replay: replayStatusOf(queue),
    };
  });
}

function functionStatuses({ emulator, consumers, runner }: ServedApp): FunctionStatus[] {
  const running = new Set(runner?.functions.filter(({ launcher }) => launcher).map(({ fn }) => fn.arn));
  return [...emulator.functions.values()].map((fn) => ({
    label: fn.label,
    arn: fn.arn,
    consumer: consumers.modeOf(fn),
    runsConsumer: running.has(fn.arn),
  }));
}

function viewOf(message: Message, maxLength: number): MessageView {
  const attributes = Object.entries(message.details.attributes ?? {});
  return {
    id: message.id,
    body: message.body.slice(0, maxLength),
    length: message.body.length,
    attributes: Object.fromEntries(attributes.map(([name, value]) => [name, value.StringValue ?? value.BinaryValue])),
    groupId: message.groupId ?? null,
    state: message.state,
    receiveCount: message.receiveCount,
    sentAt: message.sentAt / 1000,
  };
}
