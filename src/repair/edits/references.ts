/** Ways for one template to name a resource. */
import { locate, Site } from './site';
import { parseArn } from '../../aws/arn';
import { Grantable } from '../../fixes';
import { getArn, ref } from '../../template/sam/expressions';
import { fieldsOf, functionName, textOf } from '../../template/values';
import { AnyPart, Topology } from '../../topology';
import { Draft } from '../draft';
import { Blocked } from '../obstacle';

export interface Reference {
  readonly arn: unknown;
  /** The condition without which the resource does not exist. */
  readonly condition?: string;
}

const KINDS = ['queue', 'topic', 'key', 'role', 'function'] as const;
/** Those whose routes are pieces of the resource that has the ARN. */
const PRODUCER_TYPES = ['AWS::Events::Rule', 'AWS::Scheduler::Schedule'];

/** The ARN as the template of `user` can write it. Throws `Blocked` if it cannot. */
export function referTo(site: Site, { arn, label }: Grantable, user: AnyPart): Reference {
  const draft = site.draftOf(user.source.file);
  const part = partWith(arn, site.topology);
  if (part?.source.stack === user.source.stack) {
    const { owner, condition } = locate(site, part);
    const { Type, Properties } = draft.resource(owner);
    if (part.kind === 'topic') return { arn: ref(part.logicalId), condition };
    if (part.kind !== 'route' || PRODUCER_TYPES.includes(textOf(Type))) {
      return { arn: getArn(part.logicalId), condition };
    }
    const { TopicArn, BucketName } = fieldsOf(Properties);
    if (Type === 'AWS::SNS::Subscription') return { arn: TopicArn, condition };
    if (Type === 'AWS::S3::Bucket' && BucketName !== undefined) return { arn: bucketArn(BucketName), condition };
  }
  if (isSpeltOut(arn, draft)) return { arn };
  throw new Blocked({ kind: 'out-of-reach', label });
}

/** The conditions that something needs for these references, beyond the one that it has. */
export function conditionsBeyond(own: string | undefined, ...references: readonly Reference[]): string[] {
  return [...new Set(references.flatMap(({ condition }) => (condition === own ? [] : (condition ?? []))))];
}

/** For a producer that is no part, one of its routes. */
function partWith(arn: string, topology: Topology): AnyPart | undefined {
  return KINDS.map((kind) => topology.find(kind, arn)).find(Boolean) ?? topology.routesFrom(arn)[0];
}

/** Made from the name, since S3 tests the policy before the bucket has been created with its notifications. */
function bucketArn(name: unknown): unknown {
  const prefix = 'arn:${AWS::Partition}:s3:::';
  const text = functionName(name) === 'Fn::Sub' ? fieldsOf(name)['Fn::Sub'] : name;
  return { 'Fn::Sub': typeof text === 'string' ? prefix + text : [`${prefix}\${Name}`, { Name: name }] };
}

/** The default of a parameter does not count, since a deployment may give another value. */
function isSpeltOut(arn: string, draft: Draft): boolean {
  return parseArn(arn) !== undefined && JSON.stringify(draft.original.Resources).includes(JSON.stringify(arn));
}
