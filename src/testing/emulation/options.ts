import { Assumptions } from '../../aws/assumptions';
import { Faults } from '../../aws/sqs/faults';
import {
  ANY_VALUE,
  oneOf,
  OptionRule,
  OptionRules,
  PROBABILITY,
  SHARED_OPTIONS,
  TRUE_OR_FALSE,
} from '../../common/option-rules';
import { CHAOS, EmulatorOptions } from '../../emulator';
import { EmulateOptions } from '../api/emulation';
import { checkNestedOptions, checkOptions, SOURCE_OPTIONS } from '../inputs/options';

const DATE: OptionRule = {
  accepts: (value) => !Number.isNaN(new Date(value as Date).getTime()),
  advice: "Give a valid date, such as new Date('2030-01-01').",
};

const SECONDS: OptionRule = {
  accepts: (value) => Number.isFinite(value) && (value as number) >= 0,
  advice: 'Give a number of seconds that is 0 or more.',
};

const EMULATE_OPTIONS: OptionRules<EmulateOptions> = {
  seed: SHARED_OPTIONS.seed,
  faults: ANY_VALUE,
  assumptions: ANY_VALUE,
  start: DATE,
  ioLimit: ANY_VALUE,
  allowNotChecked: TRUE_OR_FALSE,
  handlers: oneOf(['auto']),
  forward: ANY_VALUE,
  forwardDynamoDb: TRUE_OR_FALSE,
  ...SOURCE_OPTIONS,
};

const FAULTS: OptionRules<Faults> = {
  duplicates: PROBABILITY,
  reordering: PROBABILITY,
  emptyShortPolls: PROBABILITY,
  lostDeletes: PROBABILITY,
};

const ASSUMPTIONS: OptionRules<Assumptions> = {
  metricWakeDelay: SECONDS,
  emptyQueueReportsAge: TRUE_OR_FALSE,
  windowExtendsVisibility: TRUE_OR_FALSE,
  throttlingSlowsPolling: TRUE_OR_FALSE,
};

export function checkEmulateOptions(options: EmulateOptions): void {
  checkOptions('emulate', options, EMULATE_OPTIONS);
  const { faults = {}, assumptions = {} } = options;
  if (faults !== 'chaos') checkNestedOptions('faults', faults, FAULTS);
  checkNestedOptions('assumptions', assumptions, ASSUMPTIONS);
}

export function emulatorOptionsOf({ seed, assumptions, start, faults, handlers }: EmulateOptions): EmulatorOptions {
  // A child process has the real date, and would take an event of the usual start for one from the future.
  const date = start ?? (handlers === 'auto' ? Date.now() : undefined);
  return {
    seed,
    assumptions,
    epoch: date === undefined ? undefined : new Date(date).getTime(),
    faults: faults === 'chaos' ? CHAOS : faults,
  };
}
