import { Catalog, Entry } from './catalog';
import { FunctionPolicies } from './function-policies';
import { Mentions } from './mentions';
import { Names } from './names';
import { Permissions } from './permissions';
import { Switches } from './switches';
import { AnyPart } from '../../topology';

/** What a reader may consult beside its own resource. */
export interface ReadContext {
  readonly catalog: Catalog;
  readonly functionPolicies: FunctionPolicies;
  readonly mentions: Mentions;
  readonly names: Names;
  readonly permissions: Permissions;
  readonly switches: Switches;
}

/** By resource type: the parts that one resource stands for. */
export type Readers = Readonly<Record<string, (entry: Entry, context: ReadContext) => readonly AnyPart[]>>;
