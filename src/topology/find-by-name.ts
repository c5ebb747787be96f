import { Part } from './part';

/**
 * The parts that a user may mean by a name. A label or an id is unique, and so settles it. Otherwise the name may be
 * a logical ID, a construct path, a physical name, an ARN or a URL, which several parts can share.
 */
export function partsCalled<P extends Part>(name: string, parts: readonly P[]): P[] {
  const exact = parts.filter(({ label, id }) => label === name || id === name);
  return exact.length > 0 ? exact : parts.filter((part) => otherNamesOf(part).includes(name));
}

/** As `partsCalled`, but a worker also goes by the name of the container that runs it. */
export function programsCalled<P extends Part>(name: string, programs: readonly P[]): P[] {
  const called = partsCalled(name, programs);
  return called.length > 0 ? called : partsCalled(`${name}/worker`, programs);
}

function otherNamesOf(part: Part & { name?: string; arn?: string; url?: unknown }): unknown[] {
  const constructPath = part.source.constructPath?.replace(/\/Resource$/, '');
  return [part.logicalId, constructPath, part.name, part.arn, part.url];
}
