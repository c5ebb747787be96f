import { Emulator } from '../emulator';

/** The emulator's caveats so far, in words. With `subjects`, only those about these ARNs, ids and labels. */
export function notCheckedIn(emulator: Emulator, subjects?: readonly string[]): { resource: string; reason: string }[] {
  const { topology } = emulator;
  const caveats = emulator.caveats.filter(({ subject }) => subjects?.includes(subject) ?? true);
  if (caveats.length === 0) return [];
  const parts = [...topology.parts, ...topology.handovers.map(({ part }) => part)];
  const labels = new Map(parts.map(({ id, label }) => [id, label]));
  return caveats.map(({ subject, reason }) => ({ resource: labels.get(subject) ?? topology.labelOf(subject), reason }));
}
