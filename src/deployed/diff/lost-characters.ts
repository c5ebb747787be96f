import { fieldsOf, isFields, mapValues, own } from '../../template/values';

const NOT_ASCII = /[^\p{ASCII}]/gu;

/**
 * `GetTemplate` returns a question mark for each character that is not ASCII. Where that is the only difference from
 * the local template, the deployed one gets its characters back.
 */
export function withLostCharacters(deployed: unknown, local: unknown): unknown {
  if (Array.isArray(deployed) && Array.isArray(local)) {
    return deployed.map((item, index) => withLostCharacters(item, local[index]));
  }
  if (isFields(deployed)) {
    return mapValues(deployed, (item, key) => withLostCharacters(item, own(fieldsOf(local), key)));
  }
  return typeof local === 'string' && local.replace(NOT_ASCII, '?') === deployed ? local : deployed;
}
