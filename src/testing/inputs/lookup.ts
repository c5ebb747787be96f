import type { IConstruct } from 'constructs';
import { isConstruct } from './source';
import { InputError } from '../../aws/errors';
import { firstFew, printable } from '../../common/text';
import { AnyPart, Part, PartOf, partsCalled, pathInApp, Topology } from '../../topology';
import { Reference } from '../api/inputs';

const NAMES_SHOWN = 12;
/** A `UrlSubscription` has its URL as its ID, with `--` for each slash. */
const URL_IN_PATH = /(https?:----)[^/]*/g;

export function findPart<K extends AnyPart['kind']>(topology: Topology, kind: K, reference: Reference): PartOf<K> {
  return findAmong(topology.all(kind), kind, reference);
}

/** The one part that is meant. A construct that is not such a part itself stands for the only one inside it. */
export function findAmong<P extends Part>(parts: readonly P[], noun: string, reference: Reference): P {
  const found = matching(parts, noun, reference);
  if (found.length === 1) return found[0];
  if (found.length === 0) throw noSuchPart(noun, reference, labelsOf(parts));
  throw new InputError(`More than one ${noun} matches ${nameOf(reference)}. Choose from: ${listed(labelsOf(found))}.`);
}

function matching<P extends Part>(parts: readonly P[], noun: string, reference: Reference): P[] {
  if (typeof reference === 'string') return partsCalled(reference, parts);
  if (!isConstruct(reference)) {
    throw new InputError(`Name the ${noun} by its construct or by a string, not by ${String(reference)}.`);
  }
  const ownPaths = [reference.node.path, (reference.node.defaultChild ?? reference).node.path];
  const own = parts.filter((part) => ownPaths.some((path) => path === pathInApp(part)));
  return own.length > 0 ? own : parts.filter((part) => isWithinScope(part, reference));
}

export function isWithinScope(part: Part, { node }: IConstruct): boolean {
  return `${pathInApp(part)}/`.startsWith(`${node.path}/`);
}

export function noSuchPart(noun: string, reference: Reference, choices: readonly string[]): InputError {
  const known = choices.length > 0 ? `Choose from: ${listed(choices)}.` : 'The templates have none.';
  if (typeof reference === 'string' && reference.includes('${Token[')) {
    return new InputError(
      `${reference} is a CDK token, which has no value before deployment. Give the construct itself.`,
    );
  }
  const hint =
    typeof reference === 'string'
      ? ''
      : ' A construct counts only if the emulated app creates it, rather than imports it.';
  return new InputError(`There is no ${noun} ${nameOf(reference)}. ${known}${hint}`);
}

function labelsOf(parts: readonly Part[]): string[] {
  return parts.map(({ label }) => label);
}

function nameOf(reference: Reference): string {
  return printable(typeof reference === 'string' ? reference : reference.node.path.replace(URL_IN_PATH, '$1…'));
}

function listed(names: readonly string[]): string {
  return printable(firstFew(names, NAMES_SHOWN));
}
