/** What a process and all its descendants use. It reads /proc, so it needs Linux. */
import { readdirSync, readFileSync } from 'node:fs';

const MILLISECONDS_A_TICK = 10;

const read = (pid: number, file: string): string => readFileSync(`/proc/${pid}/${file}`, 'utf8');
const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export function treeOf(pid: number): number[] {
  const lists = readdirSync(`/proc/${pid}/task`).map((thread) => read(pid, `task/${thread}/children`));
  return [pid, ...(lists.join(' ').match(/\d+/g) ?? []).map(Number).flatMap(treeOf)];
}

/** In milliseconds, with that of the descendants which have ended. */
export function cpuOfTree(root: number): number {
  const ticksOf = (pid: number): number => sum(read(pid, 'stat').split(') ')[1].split(' ').slice(11, 15).map(Number));
  return sum(treeOf(root).map(ticksOf)) * MILLISECONDS_A_TICK;
}

/** In megabytes. A page that several processes share is divided among them. */
export function memoryOfTree(root: number): number {
  return sum(treeOf(root).map((pid) => Number(/^Pss:\s+(\d+)/m.exec(read(pid, 'smaps_rollup'))?.[1] ?? 0))) / 1024;
}
