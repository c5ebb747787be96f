import { InputError } from '../../aws/errors';
import { ANY_VALUE, oneOf, OptionRule, OptionRules, SHARED_OPTIONS, TRUE_OR_FALSE } from '../../common/option-rules';
import { DRILL_NAMES } from '../../drills';
import { Objectives, QueueObjectives } from '../../topology/objectives';
import { SEVERITIES } from '../../topology/severity';
import { DrillObjectives, DrillTestOptions } from '../api/drills';
import { checkNestedOptions, checkOptions, checkValue, SOURCE_OPTIONS } from '../inputs/options';
import { optionalSeconds } from '../inputs/time';

const DRILL_NAME = oneOf(DRILL_NAMES);

const LIST_OF_DRILLS: OptionRule = {
  accepts: (value) => Array.isArray(value) && value.length > 0 && value.every(DRILL_NAME.accepts),
  advice: `Give a list of drills. ${DRILL_NAME.advice}`,
};

const OBJECTIVES: OptionRules<DrillObjectives> = {
  pageWithin: ANY_VALUE,
  rideOut: ANY_VALUE,
  processingTime: ANY_VALUE,
};

const BY_QUEUE: OptionRule = {
  accepts: (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
  advice: 'Give objectives by queue, as in { Orders: { pageWithin: Duration.minutes(30) } }.',
};

const BODY_BY_NUMBER: OptionRule = {
  accepts: (value) => typeof value === 'function',
  advice: 'Give a function, as in message: (n) => ({ orderId: n }).',
};

const DRILL_OPTIONS: OptionRules<DrillTestOptions> = {
  queue: ANY_VALUE,
  handlers: oneOf(['auto']),
  forward: ANY_VALUE,
  forwardDynamoDb: TRUE_OR_FALSE,
  handler: ANY_VALUE,
  message: BODY_BY_NUMBER,
  poison: ANY_VALUE,
  sideEffects: ANY_VALUE,
  environment: ANY_VALUE,
  drills: LIST_OF_DRILLS,
  seed: SHARED_OPTIONS.seed,
  burst: SHARED_OPTIONS.burst,
  rate: SHARED_OPTIONS.rate,
  ...OBJECTIVES,
  perQueue: BY_QUEUE,
  failOn: oneOf([...SEVERITIES, 'never']),
  complete: TRUE_OR_FALSE,
  ioLimit: ANY_VALUE,
  ...SOURCE_OPTIONS,
};

const FOR_A_REAL_HANDLER = ['message', 'poison', 'sideEffects', 'environment'] as const;

export function checkDrillOptions(options: DrillTestOptions): void {
  checkOptions('drill', options, DRILL_OPTIONS);
  if (options.handlers) {
    const rival = (['handler', 'sideEffects'] as const).find((name) => options[name] !== undefined);
    if (rival) throw new InputError(`${rival} is for code in this process, so it cannot go with handlers: 'auto'.`);
  } else if (options.forward ?? options.forwardDynamoDb) {
    throw new InputError("forward is for the functions' own code. Add handlers: 'auto'.");
  } else if (!options.handler) {
    const needless = FOR_A_REAL_HANDLER.find((name) => options[name] !== undefined);
    if (needless) throw new InputError(`${needless} is for a real handler, but there is none. Add handler.`);
  } else if (typeof options.message !== 'function') {
    throw new InputError(
      'A real handler needs bodies that it can process. Add message, as in message: (n) => ({ orderId: n }).',
    );
  }
}

/** The objectives in seconds. It throws for one that is out of range. */
export function objectivesIn(options: DrillTestOptions): Objectives {
  const perQueue = Object.entries(options.perQueue ?? {}).map(([name, objectives]) => {
    checkNestedOptions(`perQueue.${name}`, objectives, OBJECTIVES);
    return [name, inSeconds(objectives, `perQueue.${name}.`)];
  });
  return { ...inSeconds(options, ''), perQueue: Object.fromEntries(perQueue) };
}

function inSeconds(objectives: DrillObjectives, prefix: string): QueueObjectives {
  const secondsOf = (name: keyof DrillObjectives): number | undefined => {
    const seconds = optionalSeconds(objectives[name], prefix + name);
    checkValue(prefix + name, seconds, SHARED_OPTIONS[name]);
    return seconds;
  };
  return {
    pageWithin: secondsOf('pageWithin'),
    rideOut: secondsOf('rideOut'),
    processingTime: secondsOf('processingTime'),
  };
}
