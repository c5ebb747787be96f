import { loadSettings } from '../settings';
import { EmulateOptions, Emulation } from './api/emulation';
import { Source } from './api/inputs';
import { TestEmulation } from './emulation/emulation';
import { checkEmulateOptions } from './emulation/options';
import { Session } from './emulation/session';
import { topologyOfSource } from './inputs/source';

/** Runs what a stack synthesizes to, in memory and on a virtual clock. */
export function emulate(source: Source, options: EmulateOptions = {}): Emulation {
  checkEmulateOptions(options);
  const settings = loadSettings(options.configFile);
  const topology = topologyOfSource(source, { ...options, settings });
  return new TestEmulation(new Session(topology, options, settings));
}
