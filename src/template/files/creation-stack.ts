/** Finds the user's own line in the stack trace that CDK recorded when a construct was created. */
import { isAbsolute, join, relative, sep } from 'node:path';
import { unescape } from 'node:querystring';
import { isFile } from './read';
import { CodeLocation } from '../../topology';
import { listOf, textOf } from '../values';

/** `name (file:line:column)` or `file:line:column`. Frames from Python and Java have no column. */
const FRAME = /^(?:.*? \()?(.+?):(\d+)(?::(\d+))?\)?$/;
const LIBRARY = /^node:|[\\/](node_modules|site-packages|dist-packages|jsii[\\/]package-cache)[\\/]/;
/** Where jsii unpacks the program that runs CDK for other languages. */
const JSII_RUNTIME = /[\\/]lib[\\/]program\.js$/;

/**
 * The line that created a resource. A trace holds ten frames, so one from deep inside a library's construct ends before
 * the user's code. The line is then that of the nearest resource above it, as of the queue for a queue's alarm.
 *
 * @param traces The recorded frames, by construct path.
 * @param project The folder that holds the assembly.
 */
export function userFrameOf(
  path: string,
  traces: ReadonlyMap<string, unknown>,
  project: string,
): CodeLocation | undefined {
  if (!traces.has(path)) return undefined;
  const names = path.split('/');
  const resourcesAbove = names.map((_, end) => [...names.slice(0, end), 'Resource'].join('/')).reverse();
  for (const candidate of [path, ...resourcesAbove]) {
    const frame = userFrameIn(listOf(traces.get(candidate)).map(textOf), project);
    if (frame) return frame;
  }
  return undefined;
}

/** The innermost frame that is in no library, and whose file is at hand. */
function userFrameIn(trace: readonly string[], project: string): CodeLocation | undefined {
  for (const frame of trace) {
    const [, written, line, column] = FRAME.exec(frame) ?? [];
    if (!written || LIBRARY.test(written) || JSII_RUNTIME.test(written)) continue;
    const file = findFile(pathOf(written), project);
    if (!file) continue;
    const shown = relative('.', file).split(sep).join('/');
    return { file: shown, line: Number(line), column: column ? Number(column) : undefined };
  }
  return undefined;
}

/** The frames of an ES module hold a URL. */
function pathOf(written: string): string {
  if (!written.startsWith('file://')) return written;
  return unescape(written.replace(/^file:\/\/(\/(?=[A-Z]:))?/i, ''));
}

/** An assembly is often built in one folder and checked in another, so the end of the path is tried in the project. */
function findFile(path: string, project: string): string | undefined {
  if (isAbsolute(path) && isFile(path)) return path;
  const names = path.split(/[\\/]/);
  return names.map((_, start) => join(project, ...names.slice(start))).find(isFile);
}
