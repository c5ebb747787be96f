import { findInMap } from './mappings';
import { IntrinsicScope } from './scope';
import { concatenate, substitute, withDynamicReferences } from './strings';
import { labelWithHash } from '../../../aws/unknown';
import {
  digest,
  fieldsOf,
  functionName,
  isFields,
  isScalar,
  jsonOf,
  listOf,
  mapValues,
  own,
  textOf,
  Unexpanded,
  Unresolved,
} from '../../values';

/** What an intrinsic function returns when it cannot use its argument. */
const UNUSABLE = Symbol('unusable');

/** A label that is made from another keeps this many of its characters, so that nested calls cannot grow it. */
const INHERITED_LABEL_LENGTH = 60;

/** Gets its argument already evaluated. */
type IntrinsicFunction = (argument: unknown, scope: IntrinsicScope) => unknown;

const FUNCTIONS: Readonly<Record<string, IntrinsicFunction>> = {
  Ref: (name, scope) => (typeof name === 'string' ? scope.ref(name) : UNUSABLE),
  'Fn::GetAtt': getAtt,
  'Fn::Sub': sub,
  'Fn::Join': join,
  'Fn::Split': split,
  'Fn::Select': select,
  'Fn::FindInMap': (argument, scope) => findInMap(listOf(argument), scope),
  'Fn::ImportValue': (name, scope) => scope.importValue(textOf(name)),
  'Fn::GetStackOutput': (request, scope) => (isFields(request) ? scope.stackOutput(request) : UNUSABLE),
  'Fn::Length': (items) => (Array.isArray(items) ? items.length : UNUSABLE),
  'Fn::ToJsonString': toJsonString,
  'Fn::Base64': (text) => leftToDeployment('Fn::Base64', text),
  'Fn::Cidr': (argument) => leftToDeployment('Fn::Cidr', argument),
  'Fn::GetAZs': (region) => leftToDeployment('Fn::GetAZs', region),
};

/**
 * Resolves an expression as far as it can be before deployment; the rest becomes `Unresolved`.
 * `AWS::NoValue` gives undefined, and drops out of lists and maps.
 */
export function evaluate(expression: unknown, scope: IntrinsicScope): unknown {
  if (typeof expression === 'string') return withDynamicReferences(expression, scope);
  if (Array.isArray(expression)) {
    return expression.map((item) => evaluate(item, scope)).filter((item) => item !== undefined);
  }
  if (!isFields(expression)) return expression;
  if ('Fn::Transform' in expression) return inlineMacro(expression['Fn::Transform']);

  const name = functionName(expression);
  if (name === undefined) return mapValues(expression, (value) => evaluate(value, scope));
  return callFunction(name, expression[name], scope);
}

function callFunction(name: string, written: unknown, scope: IntrinsicScope): unknown {
  // `Fn::If` gets its argument as written, because the branch that is not taken must not be evaluated.
  if (name === 'Fn::If') return chooseBranch(listOf(written), scope);
  const intrinsic = own(FUNCTIONS, name);
  if (!intrinsic) return unsupportedFunction(name, written);

  const argument = evaluate(written, scope);
  const result = intrinsic(argument, scope);
  return result === UNUSABLE ? unusableArgument(name, argument) : result;
}

function chooseBranch([condition, whenTrue, whenFalse]: readonly unknown[], scope: IntrinsicScope): unknown {
  const holds = scope.condition(textOf(evaluate(condition, scope)));
  if (typeof holds === 'boolean') return evaluate(holds ? whenTrue : whenFalse, scope);

  const branches = [evaluate(whenTrue, scope), evaluate(whenFalse, scope)];
  const [trueJson, falseJson] = branches.map(jsonOf);
  // An unknown condition does not matter when both branches give the same value.
  if (trueJson === falseJson) return branches[0];
  const label = labelWithHash(`If${textOf(condition)}`, digest(trueJson + falseJson));
  return new Unresolved(holds.cause, label, branches);
}

/** Takes `[Name, Attribute]` and `Name.Attribute`. The attribute may itself contain dots. */
function getAtt(argument: unknown, scope: IntrinsicScope): unknown {
  const dotted = listOf(argument).map(textOf).join('.');
  const [logicalId, ...attribute] = dotted.split('.');
  return attribute.length > 0 ? scope.attribute(logicalId, attribute.join('.')) : UNUSABLE;
}

function sub(argument: unknown, scope: IntrinsicScope): unknown {
  const [text, variables] = listOf(argument);
  return typeof text === 'string' ? substitute(text, fieldsOf(variables), scope) : UNUSABLE;
}

function join(argument: unknown, scope: IntrinsicScope): unknown {
  const [delimiter, items] = listOf(argument);
  if (!isScalar(delimiter) || !Array.isArray(items)) return UNUSABLE;
  return concatenate(items, String(delimiter), scope);
}

function split(argument: unknown, scope: IntrinsicScope): unknown {
  const [delimiter, text] = listOf(argument);
  if (!isScalar(delimiter) || !isScalar(text)) return UNUSABLE;
  scope.budget.spend(String(text).length);
  return String(text).split(String(delimiter));
}

function select(argument: unknown): unknown {
  const [index, items] = listOf(argument);
  if (!isScalar(index) || !Array.isArray(items)) return UNUSABLE;
  return items[Number(index)] ?? UNUSABLE;
}

function toJsonString(value: unknown, scope: IntrinsicScope): unknown {
  return value instanceof Unresolved ? value : concatenate([jsonOf(value)], '', scope);
}

function leftToDeployment(name: string, argument: unknown): Unresolved {
  return new Unresolved({ kind: 'deploy-time-function', name }, labelOfCall(name, argument), [argument]);
}

function inlineMacro(transform: unknown): Unexpanded {
  const { Name } = fieldsOf(listOf(transform)[0]);
  return new Unexpanded({ kind: 'inline-macro', name: textOf(Name) }, labelOfCall('Fn::Transform', transform));
}

function unsupportedFunction(name: string, argument: unknown): Unexpanded {
  const kind = name.startsWith('Fn::ForEach') ? 'loop-without-transform' : 'unknown-function';
  return new Unexpanded({ kind, name }, labelOfCall(name, argument));
}

/** The result of a call whose argument is partly unresolved, or has the wrong shape. */
function unusableArgument(name: string, argument: unknown): Unresolved {
  const unresolved = listOf(argument).find((item) => item instanceof Unresolved);
  if (!unresolved) return new Unresolved({ kind: 'unusable-arguments', name }, labelOfCall(name, argument));
  const label = labelWithHash(unresolved.label.slice(0, INHERITED_LABEL_LENGTH), digest(name + jsonOf(argument)));
  return new Unresolved(unresolved.cause, label);
}

function labelOfCall(name: string, argument: unknown): string {
  return labelWithHash(name.replace('Fn::', ''), digest(jsonOf(argument)));
}
