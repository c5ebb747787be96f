import { ServedApp } from './served-app';
import { isJsonObject } from '../common/json';
import { OptionRule, OptionRules } from '../common/option-rules';

/** One call of the control API. A GET takes its fields from the query, and a POST from a JSON body. */
export interface Endpoint<Input = never> {
  readonly method: 'GET' | 'POST';
  readonly fields: OptionRules<Input>;
  readonly required?: readonly string[];
  /** @param calledAt The scheme and host by which the caller reached the server. */
  answer(input: Input, app: ServedApp, calledAt: string): object | Promise<object>;
}

export const TEXT: OptionRule = {
  accepts: (value) => typeof value === 'string' && value !== '',
  advice: 'Give a string that is not empty.',
};

/** A query holds only text. */
export function numberInQuery(min: number, max: number): OptionRule {
  return {
    accepts: (value) => value !== '' && Number(value) >= min && Number(value) <= max,
    advice: `Give a number from ${min} to ${max}.`,
  };
}

export const OBJECT: OptionRule = { accepts: isJsonObject, advice: 'Give a JSON object.' };
