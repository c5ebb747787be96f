type Lookup<Owner, State, Rest extends unknown[]> = (owner: Owner, ...rest: Rest) => State;

/** The states that hold settings, which outlast a reload of the templates. */
const SETTINGS: WeakMap<object, unknown>[] = [];

/**
 * Makes a lookup of state that only the API needs, such as a queue's move tasks, so that the emulator need not carry
 * it. The state is created on first use, and kept for as long as its owner lives.
 */
export function stateFor<Owner extends object, State, Rest extends unknown[] = []>(
  create: Lookup<Owner, State, Rest>,
  states: WeakMap<Owner, State> = new WeakMap(),
): Lookup<Owner, State, Rest> {
  return (owner, ...rest) => {
    if (!states.has(owner)) states.set(owner, create(owner, ...rest));
    return states.get(owner)!;
  };
}

/** Like `stateFor`, for the settings of a queue or topic, such as its tags. */
export function settingsFor<Owner extends object, State>(create: (owner: Owner) => State): (owner: Owner) => State {
  const states = new WeakMap<Owner, State>();
  SETTINGS.push(states);
  return stateFor(create, states);
}

/** Gives a queue or topic the settings of the one that it replaces. */
export function passSettingsOn(previous: object, next: object): void {
  for (const states of SETTINGS) {
    if (states.has(previous)) states.set(next, states.get(previous));
  }
}
