/** Tells whether a name in the settings that fits no queue may still be right. */
import { isKnown } from '../aws/unknown';
import { fitsWildcard } from '../common/wildcard';
import { Declaration } from '../template/resolve/declaration';
import { Resolution } from '../template/resolve/resolve';
import { fieldsOf, isFields, listOf } from '../template/values';
import { partsCalled, Topology } from '../topology';

const QUEUE = 'AWS::SQS::Queue';

/** Production is judged too, and there the name has its effect. */
export function isQueueInProduction(name: string, topology: Topology): boolean {
  const production = topology.production()?.topology;
  return production !== undefined && isKnown(production) && partsCalled(name, production.all('queue')).length > 0;
}

/** Whether the queue may be in what could not be read, such as a module, or only in another deployment. */
export function mayBeUnseenQueue(name: string, { stacks }: Resolution, { gaps }: Topology): boolean {
  if (gaps.length > 0) return true;
  const declarations = stacks.flatMap((stack) => [...stack.declarations.values()]);
  return declarations.some((declaration) => mayHoldConditionalQueue(declaration) || mayBeNamed(name, declaration));
}

function mayHoldConditionalQueue({ type, body }: Declaration): boolean {
  return [QUEUE, 'AWS::CloudFormation::Stack'].includes(type) && body.Condition !== undefined;
}

function mayBeNamed(name: string, { type, body }: Declaration): boolean {
  const written = fieldsOf(body.Properties).QueueName;
  return type === QUEUE && isFields(written) && fitsWildcard(patternOf(written), name);
}

/** An expression as a wildcard pattern, with `*` for all that a deployment may choose. */
function patternOf(expression: unknown): string {
  if (!isFields(expression)) return String(expression);
  const [text] = listOf(expression['Fn::Sub']);
  if (typeof text === 'string') return text.replace(/\$\{[^}]*\}/g, '*');
  const [separator, pieces] = listOf(expression['Fn::Join']);
  return Array.isArray(pieces) ? pieces.map(patternOf).join(String(separator)) : '*';
}
