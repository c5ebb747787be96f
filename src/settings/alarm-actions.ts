/** The names by which a user may know the target of an alarm's action. */
import { nameInArn, parseArn } from '../aws/arn';
import { showPlaceholders } from '../aws/unknown';
import { addTo } from '../common/group-by';
import { Resolution } from '../template/resolve/resolve';
import { Stack } from '../template/resolve/stack';
import { withoutMarks } from '../template/resolve/stand-ins';
import { fieldsOf, isScalar, listOf, textOf, Unresolved } from '../template/values';
import { Topology } from '../topology';

export interface AlarmAction {
  /** As the topology holds it, so it may be a placeholder. */
  readonly arn: string;
  /** The names of each target that it may have, the most telling first. An undecided `Fn::If` gives several. */
  readonly targets: readonly (readonly string[])[];
}

const SSM_REFERENCE = /^\{\{resolve:ssm:([^:]+)/;

export function alarmActionsIn({ resources }: Resolution, topology: Topology): AlarmAction[] {
  const parametersByStack = new Map<Stack, Map<string, string[]>>();
  const actions = new Map<string, AlarmAction>();
  for (const { stack, body } of resources) {
    for (const action of listOf(fieldsOf(body.Properties).AlarmActions).flat()) {
      if (!parametersByStack.has(stack)) parametersByStack.set(stack, parametersByValue(stack));
      const parameters = parametersByStack.get(stack)!;
      const targets = alternativesOf(action).map((target) => [
        ...namesInTemplate(target, stack),
        ...(parameters.get(textOf(target)) ?? []),
        ...namesOfArn(textOf(target), topology),
        ...sourcesOf(textOf(target), stack, parameters),
      ]);
      const arn = textOf(action);
      actions.set(`${stack.name} ${arn}`, { arn, targets });
    }
  }
  return [...actions.values()];
}

function alternativesOf(value: unknown): unknown[] {
  const isUndecided = value instanceof Unresolved && value.alternatives.length > 0;
  return isUndecided ? value.alternatives.flatMap(alternativesOf) : [value];
}

/** The names of the stack's parameters, by each value that they hold. */
function parametersByValue(stack: Stack): Map<string, string[]> {
  const names = new Map<string, string[]>();
  for (const name of Object.keys(stack.section('Parameters'))) {
    for (const value of listOf(stack.ref(name)).map(textOf).filter(Boolean)) addTo(names, withoutMarks(value), name);
  }
  return names;
}

/** The export, output or SSM path that an unresolved value comes from. */
function namesInTemplate(target: unknown, stack: Stack): string[] {
  if (!(target instanceof Unresolved)) return [];
  const { cause } = target;
  switch (cause.kind) {
    case 'outside':
    case 'ambiguous':
      return [cause.target.name];
    case 'dynamic-reference':
      return [SSM_REFERENCE.exec(cause.reference)?.[1] ?? cause.reference, cause.reference].map(showPlaceholders);
    case 'ssm-parameter':
      return [fieldsOf(stack.section('Parameters')[cause.name]).Default].filter(isScalar).map(String);
    default:
      return [];
  }
}

/** The same for a value that another template or the account has settled, so that one setting serves both. */
function sourcesOf(value: string, stack: Stack, parameters: ReadonlyMap<string, string[]>): string[] {
  const declarations = (parameters.get(value) ?? []).map((name) => fieldsOf(stack.section('Parameters')[name]));
  const fromSsm = declarations.filter(({ Type }) => textOf(Type).startsWith('AWS::SSM::Parameter::Value'));
  const paths = fromSsm.map(({ Default }) => Default).filter(isScalar);
  return [...(stack.sourcesOfValues.get(value) ?? []), ...paths.map(String)].map(showPlaceholders);
}

function namesOfArn(arn: string, topology: Topology): string[] {
  const topic = topology.find('topic', arn);
  if (topic) return [topic.label, topic.logicalId, showPlaceholders(topic.name), showPlaceholders(arn)];
  if (arn === '') return [];
  return (parseArn(arn) ? [nameInArn(arn), arn] : [arn]).map(showPlaceholders);
}
