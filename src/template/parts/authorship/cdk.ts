/** Tells which construct wrote a resource: from the assembly's tree, or else from the paths and IDs in the template. */
import { CdkAuthorship, QUEUE_ALARM_IDS, SAFE_QUEUE_CLASSES } from '../../../fixes';
import { Declaration } from '../../resolve/declaration';
import { Stack } from '../../resolve/stack';
import { fieldsOf, textOf } from '../../values';

/** A construct's path as the app has it, and as it may be shown. */
export interface ConstructPaths {
  readonly written: string;
  readonly shown: string;
}

type Placement = Omit<CdkAuthorship, 'tool' | 'type' | 'properties'>;

/** Scopes that choose nothing for the constructs in them. An app's own class shows as the one that it extends. */
const PLAIN_SCOPE = /^(constructs\.Construct|aws-cdk-lib\.(App|Stage|Stack|NestedStack|Resource))$/;
const HAS_L2_PROPS = /^(aws-cdk-lib\.|@aws-cdk\/|cdk-safe-queues\.(SafeQueue|FifoWorkQueue|FanOutTopic)$)/;
/** Methods such as `addEventSource` and `addSubscription` put what they make into one of these. */
const HOST = /(Function|\.Alias|\.Version|aws_sqs\.Queue|\.SafeQueue|\.FifoWorkQueue|Topic)(Base)?$/;
const HOSTED_TYPE = /::(EventSourceMapping|Subscription|QueuePolicy|TopicPolicy|Role|Policy|Alarm)$/;
/** CDK ends the logical ID of whatever is not directly in the stack with a hash. */
const HASH = /[0-9A-F]{8}$/;

const guessedClasses = new WeakMap<Stack, ReadonlyMap<string, string>>();

/** Undefined for a resource that no CDK app wrote. */
export function cdkAuthorshipOf(
  stack: Stack,
  declaration: Declaration,
  paths: ConstructPaths | undefined,
): CdkAuthorship | undefined {
  const { type, body } = declaration;
  const placement = paths ? placeByPath(stack, declaration, paths) : placeByLogicalId(stack, declaration);
  return placement && { tool: 'cdk', type, properties: Object.keys(fieldsOf(body.Properties)), ...placement };
}

function placeByPath(stack: Stack, declaration: Declaration, paths: ConstructPaths): Placement | undefined {
  const { type } = declaration;
  const ids = paths.written.split('/');
  const classAt = (depth: number): string => classOf(stack, ids.slice(0, depth).join('/'));
  const parentClass = classAt(ids.length - 1);
  const isL2 = ids.at(-1) === 'Resource' && HAS_L2_PROPS.test(parentClass) && !PLAIN_SCOPE.test(parentClass);
  const depth = isL2 ? ids.length - 1 : ids.length;
  const stackDepth = stack.input.constructs?.root.split('/').length ?? 1;

  const scopeDepths = ids.map((_, index) => index).filter((each) => each > stackDepth && each < depth);
  const libraryDepths = scopeDepths.filter((each) => !PLAIN_SCOPE.test(classAt(each)));
  const mayBeHosted = HOSTED_TYPE.test(type) && !QUEUE_ALARM_IDS.includes(ids[depth - 1]);
  const isHost = (each: number): boolean => mayBeHosted && HOST.test(classAt(each));
  const [holderDepth = depth] = libraryDepths;
  const isChosenByLibrary = !libraryDepths.every(isHost);
  // The app only includes such a template, whose author writes CloudFormation.
  if (isChosenByLibrary && classAt(holderDepth).endsWith('.CfnInclude')) return undefined;

  const shownIds = paths.shown.split('/');
  const className = isL2 ? l2ClassName(parentClass, ids[depth - 1], declaration) : shortName(guessClass(type, 'Cfn'));
  const hasChild = (id: string): boolean => !PLAIN_SCOPE.test(classOf(stack, [...ids.slice(0, depth), id].join('/')));
  const isQueue = isL2 && type === 'AWS::SQS::Queue';
  const ownsDeadLetterQueue = isQueue && hasChild('DeadLetterQueue');
  const ownsAgeAlarm = isQueue && hasChild('AgeAlarm');
  return {
    level: isL2 ? 'L2' : 'L1',
    className,
    holder: shownIds.slice(stackDepth, holderDepth).join('/') || shownIds[0],
    steps: shownIds.slice(holderDepth, depth),
    library: isChosenByLibrary ? shortName(classAt(holderDepth)) : undefined,
    isProtected: ownsDeadLetterQueue || SAFE_QUEUE_CLASSES.includes(className) || ownsAgeAlarm,
    ownsDeadLetterQueue,
    ownsAgeAlarm,
  };
}

/** For a template that was synthesized without paths. */
function placeByLogicalId(stack: Stack, declaration: Declaration): Placement | undefined {
  const { logicalId, type } = declaration;
  const isOfApp = stack.section('Resources').CDKMetadata ?? stack.section('Rules').CheckBootstrapVersion;
  if (!isOfApp) return undefined;
  const shownId = stack.shownNames.logicalId(logicalId);
  if (!HASH.test(logicalId)) {
    return { level: 'L1', className: shortName(guessClass(type, 'Cfn')), holder: shownId, steps: [] };
  }
  const name = shownId.replace(HASH, '');
  const hosted = HOSTED_TYPE.test(type) ? /^(.+?)(SqsEventSource.*|ServiceRole|Policy)$/.exec(name) : null;
  const [, holder = name, child] = hosted ?? [];
  const className = l2ClassName(guessClass(type), child ?? name, declaration);
  return { level: 'L2', className, holder, steps: child ? [child] : [] };
}

/** An app writes an event source or a subscription, and CDK makes the construct from it. */
function l2ClassName(fqn: string, id: string, { type, body }: Declaration): string {
  if (id.startsWith('SqsEventSource')) return 'SqsEventSource';
  const isFromQueue = type === 'AWS::SNS::Subscription' && fieldsOf(body.Properties).Protocol === 'sqs';
  return isFromQueue && HASH.test(id) ? 'SqsSubscription' : shortName(fqn);
}

/** `sqs.Queue` for a class of CDK's own, and the bare name for any other library's. */
function shortName(fqn: string): string {
  const [, module, name] = /^aws-cdk-lib\.aws_(\w+)\.(\w+)$/.exec(fqn) ?? [];
  return module && !module.includes('_') ? `${module}.${name}` : fqn.split('.').at(-1)!;
}

function classOf(stack: Stack, path: string): string {
  const tree = stack.input.constructs?.tree;
  if (tree?.classOf(stack.input.constructs!.root)) return tree.classOf(path) ?? 'constructs.Construct';
  if (!guessedClasses.has(stack)) guessedClasses.set(stack, guessClasses(stack));
  return guessedClasses.get(stack)!.get(path) ?? 'constructs.Construct';
}

/** Without a tree, a construct whose child is called `Resource` is taken for the L2 of that resource's type. */
function guessClasses(stack: Stack): Map<string, string> {
  const classes = new Map<string, string>();
  for (const [logicalId, body] of Object.entries(stack.section('Resources'))) {
    const { Type, Metadata } = fieldsOf(body);
    const path = textOf(fieldsOf(Metadata)['aws:cdk:path'] ?? stack.input.constructs?.paths.get(logicalId)?.[0]);
    if (path.endsWith('/Resource')) classes.set(path.replace(/\/Resource$/, ''), guessClass(textOf(Type)));
  }
  return classes;
}

function guessClass(type: string, prefix = ''): string {
  const [vendor, service = '', name] = type.split('::');
  return vendor === 'AWS' ? `aws-cdk-lib.aws_${service.toLowerCase()}.${prefix}${name}` : 'aws-cdk-lib.CfnResource';
}
