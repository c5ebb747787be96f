import { Session } from './session';
import { homeOf } from '../../actions/context';
import { ADMINISTRATOR } from '../../aws/iam/access';
import { ANY_VALUE, OptionRules } from '../../common/option-rules';
import { runProgram } from '../../driver';
import { ProgramOptions } from '../api/consumers';
import { findPart } from '../inputs/lookup';
import { checkOptions } from '../inputs/options';

const PROGRAM_OPTIONS: OptionRules<ProgramOptions> = { role: ANY_VALUE, environment: ANY_VALUE };

/** Starts a program of the test's, and gives the function that kills it. */
type StartProgram = (program: () => unknown) => () => void;

/** Checks the options that were given to `taker` now, for programs that may start later. */
export function programStarter(
  { topology, driver }: Session,
  taker: string,
  label: string,
  options: ProgramOptions,
): StartProgram {
  checkOptions(taker, options, PROGRAM_OPTIONS);
  const role = options.role === undefined ? undefined : findPart(topology, 'role', options.role);
  const caller = role ? topology.caller({ roleArn: role.arn }) : ADMINISTRATOR;
  const identity = { label, caller, environment: options.environment };
  return (program) => runProgram(driver, program, identity, homeOf(topology).region);
}
