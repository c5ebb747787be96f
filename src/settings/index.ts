/* eslint-disable @typescript-eslint/no-require-imports -- a run without a settings file loads only this module */
import { existsSync } from 'node:fs';
import type { ApplyOptions } from './apply';
import type { Settings } from './settings';
import { InputError } from '../aws/errors';
import type { CheckOptions } from '../rules';
import type { ReadHooks } from '../template';
import type { Topology } from '../topology';
import { asComplete } from '../topology/complete';
import { Objectives, overlay, QueueObjectives } from '../topology/objectives';
import type { Severity } from '../topology/severity';

export type { Settings };

export const SETTINGS_FILE = 'cdk-safe-queues.yaml';
const FILE_NAMES = [SETTINGS_FILE, 'cdk-safe-queues.yml'];

/** Reads the file that is named, or else the one in the working folder, if any. `false` reads none. */
export function loadSettings(named?: string | false): Settings | undefined {
  const files = named === undefined ? FILE_NAMES.filter((name) => existsSync(name)) : [named];
  if (files.length > 1) throw new InputError(`both ${files.join(' and ')} are here. Keep one of them.`);
  const [file = false] = files;
  return file === false ? undefined : (require('./read') as typeof import('./read')).readSettings(file);
}

export interface ReadingOptions<R = unknown> extends ApplyOptions<R> {
  /** Wins over the settings. */
  readonly complete?: boolean;
}

/** Reads templates under the settings, if there are any. */
export function readUnder<R extends { readonly topology: Topology }>(
  settings: Settings | undefined,
  read: (hooks: ReadHooks) => R,
  options: ReadingOptions<R>,
): R {
  const reading = settings
    ? (require('./apply') as typeof import('./apply')).applySettings(settings, read, options)
    : read({});
  const isComplete = options.complete ?? settings?.outside.complete;
  return isComplete ? { ...reading, topology: asComplete(reading.topology) } : reading;
}

/** The settings' excludes as absolute globs. They start from the file's folder, unless another is given. */
export function excludesOf(settings: Settings | undefined, folder?: string): string[] {
  return settings ? (require('./paths') as typeof import('./paths')).excludesIn(settings, folder) : [];
}

/** What the settings say to read when a command names nothing. */
export function defaultPaths(settings: Settings | undefined): string[] {
  return settings ? (require('./paths') as typeof import('./paths')).pathsIn(settings) : [];
}

/** A time that is given for all queues wins over every such time in the settings, those for one queue included. */
export function objectivesUnder(settings: Settings | undefined, given: Objectives = {}): Objectives {
  const { perQueue: inFile = {}, ...general } = settings?.objectives ?? {};
  const perQueue = new Map(Object.entries(inFile).map(([name, times]) => [name, without(times, given)]));
  for (const [name, times] of Object.entries(given.perQueue ?? {})) {
    const merged = overlay(perQueue.get(name), times);
    // Of two names for one queue the later wins, so this one goes last.
    perQueue.delete(name);
    perQueue.set(name, merged);
  }
  return { ...overlay(general, given), perQueue: Object.fromEntries(perQueue) };
}

function without(times: QueueObjectives, given: QueueObjectives): QueueObjectives {
  const kept = Object.entries(times).filter(([name]) => given[name as keyof QueueObjectives] === undefined);
  return Object.fromEntries(kept);
}

/** What `check` needs of the settings. */
export function checkOptionsOf(settings: Settings | undefined): CheckOptions {
  return { severities: settings?.severities, objectives: settings?.objectives };
}

/** For a test, which must be able to fail even where the settings say `failOn: never`. */
export function severityToFail(settings: Settings | undefined): Severity {
  return settings?.failOn === undefined || settings.failOn === 'never' ? 'error' : settings.failOn;
}

const warned = new Set<string>();

/** For tests and synthesis, which read the same settings many times over. */
export function warnOnce(warning: string): void {
  if (!warned.has(warning)) console.warn(`warning: ${warning}`);
  warned.add(warning);
}
