import { Draft, propertyAt } from './draft';
import { KeyPath } from '../template/files/document';
import { Fields, fieldsOf, functionName, isScalar } from '../template/values';

/** A change to a resource that was already there. It holds only plain values, which a repair may overwrite. */
export interface Edit {
  /** Such as `Orders.VisibilityTimeout`. */
  readonly property: string;
  readonly action: 'set' | 'removed' | 'extended';
  readonly before?: string | number | boolean;
  readonly after?: string | number | boolean;
}

/** What a draft has changed, for the reader of a report. */
export function summaryOf(draft: Draft): { added: string[]; edits: Edit[] } {
  const resources = Object.entries(fieldsOf(draft.snapshot().Resources));
  const original = fieldsOf(draft.original.Resources);
  return {
    added: resources.map(([id]) => id).filter((id) => draft.isAdded(id)),
    edits: resources.flatMap(([id, now]) => (draft.isAdded(id) ? [] : editsAt(['Resources', id], original[id], now))),
  };
}

function editsAt(path: KeyPath, before: unknown, after: unknown): Edit[] {
  if (JSON.stringify(before) === JSON.stringify(after)) return [];
  const property = propertyAt(path);
  if (after === undefined) return [{ property, action: 'removed' }];
  if (isScalar(after)) return [{ property, action: 'set', before: isScalar(before) ? before : undefined, after }];
  if (functionName(after) !== undefined) return [{ property, action: 'set' }];
  const [old, now] = [before ?? {}, after] as Fields[];
  if (Array.isArray(now) && now.length !== old.length) return [{ property, action: 'extended' }];
  const keys = new Set([...Object.keys(old), ...Object.keys(now)]);
  return [...keys].flatMap((key) => editsAt([...path, key], old[key], now[key]));
}
