import { ControlError } from './errors';
import { urlOf } from '../actions';
import { firstFew } from '../common/text';
import { Emulator, EmulatedFunction, EmulatedQueue, EmulatedTopic } from '../emulator';
import { Part, partsCalled } from '../topology';
import { busesWithRules } from '../topology/buses';

const NAMES_SHOWN = 12;

interface Named {
  readonly label: string;
  readonly name: string;
  readonly arn: string;
  readonly declared: Part | undefined;
}

/** A queue by its label, logical ID, construct path, name, ARN or the URL that the server gives it. */
export function queueCalled(name: string, emulator: Emulator, endpoint: string): EmulatedQueue {
  const queues = [...emulator.queues.values()];
  const path = name.replace(/^https?:\/\/[^/]+/, endpoint);
  return queues.find(({ arn }) => urlOf(arn, emulator.topology, endpoint) === path) ?? theOne('queue', name, queues);
}

export function topicCalled(name: string, emulator: Emulator): EmulatedTopic {
  return theOne('topic', name, [...emulator.topics.values()]);
}

export function functionCalled(name: string, { topology, functions }: Emulator): EmulatedFunction {
  const all = topology.all('function').map((fn) => ({ label: fn.label, name: fn.name, arn: fn.arn, declared: fn }));
  return functions.get(theOne('function', name, all).arn)!;
}

/** The name of a bus that some rule listens on. */
export function busCalled(name: string, emulator: Emulator): string {
  const buses = busesWithRules(emulator.topology);
  if (!buses.includes(name)) throw noSuch('bus with a rule', name, buses);
  return name;
}

function theOne<T extends Named>(noun: string, name: string, all: readonly T[]): T {
  const declared = all.flatMap((each) => each.declared ?? []);
  const parts = new Set(partsCalled(name, declared));
  const found = all.filter((each) =>
    each.declared ? parts.has(each.declared) : [each.label, each.name, each.arn].includes(name),
  );
  if (found.length === 1) return found[0];
  if (found.length === 0) throw noSuch(noun, name, labelsOf(all));
  throw new ControlError(
    400,
    `More than one ${noun} is called ${name}. Choose from: ${firstFew(labelsOf(found), NAMES_SHOWN)}.`,
  );
}

function noSuch(noun: string, name: string, choices: readonly string[]): ControlError {
  const advice = choices.length > 0 ? `Choose from: ${firstFew(choices, NAMES_SHOWN)}.` : 'There is none at all.';
  return new ControlError(404, `There is no ${noun} called ${name}. ${advice}`);
}

function labelsOf(all: readonly Named[]): string[] {
  return all.map(({ label }) => label);
}
