import { loadSettings } from '../settings';
import { EmulateOptions, Emulation } from './api/emulation';
import { Source } from './api/inputs';
import { TestEmulation } from './emulation/emulation';
import { checkEmulateOptions } from './emulation/options';
import { Session } from './emulation/session';
import { topologyOfSource } from './inputs/source';

/**
 * Runs what a stack synthesizes to, in memory and on a virtual clock. A stack brings the other stacks of its app or
 * stage with it. They are synthesized once, without CDK's slow template validation unless `CDK_VALIDATION=true` is set.
 */
export function emulate(source: Source, options: EmulateOptions = {}): Emulation {
  checkEmulateOptions(options);
  const settings = loadSettings(options.configFile);
  const topology = topologyOfSource(source, { ...options, settings });
  return new TestEmulation(new Session(topology, options, settings));
}
