import { Change } from './change';
import { Pairing } from './pairing';
import { constructOf } from '../fixes';
import { DeclaredExport } from '../topology/declared';

/** CloudFormation neither changes nor removes an export while another stack imports it. */
export function lockedExports({ declared }: Pairing): Change[] {
  const keyOf = ({ stack, name }: DeclaredExport): string => `${stack} ${name}`;
  const news = new Map(declared.after.exports.map((each) => [keyOf(each), each]));
  const parts = new Map(declared.before.resources.map(({ part }) => [part.id, part]));
  return declared.before.exports.flatMap((old): Change[] => {
    const [part] = old.resourceIds.flatMap((id) => parts.get(id) ?? []);
    const now = news.get(keyOf(old));
    if (!part || old.importers.length === 0 || (now && mayKeepValue(old, now))) return [];
    const importers = old.importers.join(', ');
    const message =
      `The deployment of ${old.stack} fails for as long as ${importers} imports its output ${old.output}: ` +
      `that export of ${part.label} ${now ? 'changes' : 'is removed'}.`;
    const how = constructOf(part) ? ' with `this.exportValue(value)`' : '';
    const fix = `Remove the import in an earlier deployment, and keep the export until then${how}.`;
    return [{ kind: 'deployment', effect: 'unsafe', impact: 'broken', part, subject: old.output, message, fix }];
  });
}

/** A value that is now written out may well be the deployed one, whose generated name we do not know. */
function mayKeepValue(old: DeclaredExport, now: DeclaredExport): boolean {
  return old.value === now.value || now.resourceIds.length === 0;
}
