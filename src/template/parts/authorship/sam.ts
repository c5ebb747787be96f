import { SamAuthorship } from '../../../fixes';
import { Declaration } from '../../resolve/declaration';
import { Stack } from '../../resolve/stack';
import { fieldsOf, own, textOf } from '../../values';

/** Undefined unless the SAM transform makes the resource. */
export function samAuthorshipOf(
  stack: Stack,
  { logicalId, type, body, origin }: Declaration,
): SamAuthorship | undefined {
  const owner = fieldsOf(own(stack.section('Resources'), origin.logicalId));
  if (!textOf(owner.Type).startsWith('AWS::Serverless::')) return undefined;
  const written = fieldsOf(owner.Properties);
  const keys = origin.path[2] === 'Properties' ? origin.path.slice(3).map(String) : [];
  const event = keys[0] === 'Events' ? fieldsOf(own(fieldsOf(written.Events), keys[1])) : undefined;
  const globals = Object.keys(fieldsOf(stack.section('Globals').Function));
  return {
    tool: 'sam',
    type,
    owner: origin.logicalId,
    isGenerated: logicalId !== origin.logicalId,
    keys,
    eventType: event && textOf(event.Type),
    fromGlobals: globals.filter((name) => written[name] === undefined && fieldsOf(body.Properties)[name] !== undefined),
  };
}

/**
 * A name for a generated resource that is made of what the file has, such as `Worker/Role`, or `Worker/Jobs` for the
 * mapping of the event `Jobs`. Its logical ID would be found nowhere in the file.
 */
export function generatedLabelOf(stack: Stack, declaration: Declaration): string | undefined {
  const { logicalId, origin } = declaration;
  if (logicalId === origin.logicalId || !logicalId.startsWith(origin.logicalId)) return undefined;
  const authorship = samAuthorshipOf(stack, declaration);
  if (!authorship) return undefined;
  const stem = [authorship.owner, ...(authorship.eventType ? [authorship.keys[1]] : [])];
  if (!logicalId.startsWith(stem.join(''))) return undefined;
  return [...stem, logicalId.slice(stem.join('').length)].filter((name) => name !== '').join('/');
}
