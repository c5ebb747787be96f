import { Blocked } from './obstacle';
import { addTo } from '../common/group-by';
import { KeyPath } from '../template/files/document';
import { Fields, fieldsOf, functionName, isFields, isScalar, own } from '../template/values';

/** CloudFormation's quotas for one template. */
const MAX_RESOURCES = 500;
const MAX_LOGICAL_ID_LENGTH = 255;

/** A resource to add. An attribute or property that is undefined is left out. */
export interface NewResource extends Fields {
  readonly Type: string;
  readonly Properties: Fields;
}

/** A parsed template that is being edited. It refuses, with `Blocked`, to overwrite anything but a plain value. */
export class Draft {
  private readonly root: Fields;
  /** For each added resource, the one that it is written after. */
  private readonly added = new Map<string, string>();
  private readonly wantedIds = new Set<string>();
  private readonly takenIds: Set<string>;
  private readonly originalCount: number;
  private readonly undoSteps: (() => void)[] = [];

  /**
   * @param generatedIds The logical IDs that transforms make.
   * @param isShared Whether the text has the value at a path in common with another place.
   */
  constructor(
    readonly original: Fields,
    generatedIds: readonly string[] = [],
    private readonly isShared: (path: KeyPath) => boolean = () => false,
  ) {
    this.root = copyOf(original);
    const resourceIds = new Set([...Object.keys(fieldsOf(original.Resources)), ...generatedIds]);
    this.originalCount = resourceIds.size;
    this.takenIds = new Set([...resourceIds, ...Object.keys(fieldsOf(original.Parameters))]);
  }

  /** It grows with every edit. */
  public get version(): number {
    return this.undoSteps.length;
  }

  public revertTo(version: number): void {
    while (this.undoSteps.length > version) this.undoSteps.pop()!();
  }

  /** A copy of the template as it now stands, with each new resource after the one that it serves. */
  public snapshot(): Fields {
    const followers = new Map<string, string[]>();
    for (const [id, leader] of this.added) addTo(followers, leader, id);
    const withFollowers = (id: string): string[] => [id, ...(followers.get(id) ?? []).flatMap(withFollowers)];
    const ids = Object.keys(fieldsOf(this.original.Resources)).flatMap(withFollowers);
    return copyOf({ ...this.root, Resources: Object.fromEntries(ids.map((id) => [id, this.resource(id)])) });
  }

  public get(path: KeyPath): unknown {
    return path.reduce<unknown>(
      (value, key) => (typeof value === 'object' && value ? own(value as Fields, key) : undefined),
      this.root,
    );
  }

  /** Empty if there is none. */
  public resource(logicalId: string): Fields {
    return fieldsOf(this.get(['Resources', logicalId]));
  }

  public isAdded(logicalId: string): boolean {
    return this.added.has(logicalId);
  }

  /** Whether a resource was added that wanted this logical ID, whichever it got. */
  public isAddedAs(wantedId: string): boolean {
    return this.wantedIds.has(wantedId);
  }

  public isTaken(logicalId: string): boolean {
    return this.takenIds.has(logicalId) || this.added.has(logicalId);
  }

  /** Gives it the wanted logical ID, with a number if that is taken, and returns the ID. */
  public addResource(wantedId: string, resource: NewResource, after: string): string {
    if (this.originalCount + this.added.size >= MAX_RESOURCES) {
      throw new Blocked({ kind: 'over-limit', limit: 'resources' });
    }
    // YAML reads a placeholder such as {{ name }} as a map with a map for its key, which cannot be written back.
    if (JSON.stringify(resource).includes('"[object Object]":')) throw new Blocked('unusual-layout');
    const stem = wantedId.replace(/[^A-Za-z0-9]/g, '').slice(-(MAX_LOGICAL_ID_LENGTH - String(MAX_RESOURCES).length));
    let id = stem;
    for (let count = 2; this.isTaken(id); count++) id = `${stem}${count}`;
    this.write(this.root.Resources as object, id, copyOf(resource));
    this.added.set(id, after);
    this.undoSteps.push(() => this.added.delete(id));
    if (!this.wantedIds.has(wantedId)) this.undoSteps.push(() => this.wantedIds.delete(wantedId));
    this.wantedIds.add(wantedId);
    return id;
  }

  /** Adds the maps that lead to it where they are missing. Undefined removes the value. */
  public set(path: KeyPath, value: unknown): void {
    const old = this.get(path);
    if (!this.isAdded(path[1]) && !isPlainValue(old)) throw notPlain(path);
    // A template that writes its numbers as strings keeps doing so.
    const spelt = typeof old === 'string' && isScalar(value) ? String(value) : copyOf(value);
    this.write(this.holderOf(path), path.at(-1)!, spelt);
  }

  /** Overwrites even an expression. The caller has made sure that it depends on no parameter. */
  public replace(path: KeyPath, value: unknown): void {
    this.write(this.holderOf(path), path.at(-1)!, copyOf(value));
  }

  /** Adds an item to a list, which is made if it is missing. */
  public append(path: KeyPath, item: unknown): void {
    const list = this.get(path) ?? [];
    if (!Array.isArray(list)) throw notPlain(path);
    this.write(this.holderOf(path), path.at(-1)!, [...list, copyOf(item)]);
  }

  private holderOf(path: KeyPath): object {
    if (this.isShared(path)) throw new Blocked({ kind: 'shared-anchor', property: propertyAt(path) });
    let holder = this.root;
    for (const [index, key] of path.slice(0, -1).entries()) {
      if ((own(holder, key) ?? null) === null) this.write(holder, key, {});
      const inner = holder[key];
      const isPlainMap = isFields(inner) && functionName(inner) === undefined;
      // A macro may add any property to a resource.
      const isMacroInput = index > 0 && 'Fn::Transform' in fieldsOf(inner);
      if (!Array.isArray(inner) && (!isPlainMap || isMacroInput)) throw notPlain(path.slice(0, index + 1));
      holder = inner as Fields;
    }
    return holder;
  }

  private write(holder: object, key: string, value: unknown): void {
    const fields = holder as Record<string, unknown>;
    const old = own(fields, key);
    fields[key] = value;
    this.undoSteps.push(() => (old === undefined ? delete fields[key] : (fields[key] = old)));
  }
}

/** Missing, or written out in full. A string with braces is a dynamic reference, or holds JSON. */
export function isPlainValue(value: unknown): boolean {
  return value === undefined || value === null || (isScalar(value) && !String(value).includes('{'));
}

export function notPlain(path: KeyPath): Blocked {
  return new Blocked({ kind: 'not-plain', property: propertyAt(path) });
}

/** Such as `Orders.RedrivePolicy`. */
export function propertyAt(path: KeyPath): string {
  const isImplied = (key: string, index: number): boolean =>
    key === 'Resources' || (key === 'Properties' && index < path.length - 1);
  return path.filter((key, index) => !isImplied(key, index)).join('.');
}

/** Drops what is undefined. */
function copyOf<T>(value: T): T {
  return value === undefined ? value : JSON.parse(JSON.stringify(value));
}
