import { Catalog, Entry } from './catalog';
import { ReadContext } from './context';
import { hidesResources } from './gaps';
import { isGlobalVariable, Program, programOf } from './programs';
import { AnyPart, Handover } from '../../topology';
import { NESTED_STACK } from '../resolve/open-stacks';
import { fieldsOf } from '../values';

const POLICY_PROPERTY = /^(Policies|\w*PolicyDocument)$/;

/** Types that are read in full, or that only permit, display, store or scale by what they name. */
const ACCOUNTED_FOR = new RegExp(
  `^(${[
    'AWS::(SQS|SNS|IAM|KMS|CloudWatch|Logs|SecretsManager|ApplicationAutoScaling|ResourceGroups)::\\w+',
    'AWS::Lambda::(Permission|EventSourceMapping|EventInvokeConfig)',
    'AWS::S3::(Bucket|BucketPolicy)',
    'AWS::SSM::Parameter',
    'AWS::Serverless::Connector',
    'AWS::AutoScaling::ScalingPolicy',
    'AWS::EC2::VPCEndpoint',
    'AWS::CloudTrail::Trail',
    'Custom::(S3BucketNotifications|CrossRegionExportWriter)',
  ].join('|')})$`,
);

/** Every naming of a queue or topic that the parts which were read from the same resource do not account for. */
export function findHandovers(partsByEntry: ReadonlyMap<Entry, readonly AnyPart[]>, context: ReadContext): Handover[] {
  const handovers: Handover[] = [];
  for (const [entry, parts] of partsByEntry) {
    const isReadNestedStack = entry.type === NESTED_STACK && !hidesResources(entry);
    if (ACCOUNTED_FOR.test(entry.type) || isReadNestedStack) continue;
    const linked = new Set(parts.flatMap(arnsLinkedBy));
    const named = context.names.namedIn(entry.properties.value, entry).filter(({ arn }) => !linked.has(arn));
    if (named.length > 0) handovers.push(...handoversTo(entry, named, context));
  }
  return handovers;
}

function arnsLinkedBy(part: AnyPart): unknown[] {
  if (part.kind === 'route') return [part.targetArn, part.deadLetterArn];
  return part.kind === 'pipe' ? [part.queueArn] : [];
}

function handoversTo(entry: Entry, named: readonly Entry[], { catalog, names }: ReadContext): Handover[] {
  const { part, type } = entry;
  const common = named.map(({ arn }) => ({ part, type, arn }));
  const program = programOf(entry, catalog);
  if (program) {
    const variables = variablesByQueue(program, entry, catalog);
    return common.map((each) => {
      const variable = variables.get(each.arn);
      const isGlobal = variable !== undefined && isGlobalVariable(entry, variable);
      return { ...each, to: 'program', roleArn: program.roleArn, variable, isGlobal };
    });
  }
  if (hidesResources(entry)) return common.map((each) => ({ ...each, to: 'macro' }));
  const isCustom = !type.startsWith('AWS::') || type === 'AWS::CloudFormation::CustomResource';
  if (!isCustom) return common.map((each) => ({ ...each, to: 'unknown-type' }));
  const roleArn = roleOfProvider(entry, catalog);
  const properties = Object.entries(fieldsOf(entry.properties.value));
  const besidePolicies = Object.fromEntries(properties.filter(([name]) => !POLICY_PROPERTY.test(name)));
  const handed = new Set(names.namedIn(besidePolicies, entry).map(({ arn }) => arn));
  const isOnlyInPolicy = (arn: string): boolean => properties.length > 0 && !handed.has(arn);
  return common.map((each) => ({ ...each, to: 'custom-resource', roleArn, isOnlyInPolicy: isOnlyInPolicy(each.arn) }));
}

/** By a queue's ARN, the variable that holds its URL. */
function variablesByQueue({ variables }: Program, entry: Entry, catalog: Catalog): Map<string, string> {
  const urls = variables.filter(([, value]) => value.startsWith('https://'));
  return new Map(urls.map(([name, url]) => [catalog.queueArn(url, entry), name]));
}

/** The role of the function behind a custom resource. CDK's provider framework calls on to the user's own function. */
function roleOfProvider({ properties }: Entry, catalog: Catalog): string | undefined {
  const provider = catalog.find(properties.at('ServiceToken').text());
  const onEvent = provider?.properties.at('Environment').at('Variables').at('USER_ON_EVENT_FUNCTION_ARN');
  const fn = onEvent?.isSet ? catalog.find(onEvent.text()) : provider;
  return fn && programOf(fn, catalog)?.roleArn;
}
