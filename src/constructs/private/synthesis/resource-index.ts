import { aws_lambda as lambda, aws_sqs as sqs, CfnResource, Stack, Stage } from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { areDifferentEnvironments } from './environments';
import { Mark } from './mark';
import { referencedResources, resolveLazy } from './tokens';
import { groupByEach } from '../../../common/group-by';

const QUEUE = 'AWS::SQS::Queue';
/** The end of a queue's ARN or URL. The account is missing where it is a token. */
const ACCOUNT_AND_NAME = /[:/](?:(\d{12})[:/])?([\w.-]+)$/;
/** The Region in a queue's ARN, unless it is a token. A topic may deliver to a queue in another Region. */
const REGION_IN_ARN = /:sqs:([a-z0-9-]+):/;

/**
 * A stage's indexes, by their class. Each installed copy of the library builds its own, so that none calls the methods
 * of another version, and all are dropped together.
 */
const INDEXES = new Mark<Map<unknown, ResourceIndex>>('resourceIndexes');

/** The unit that CDK synthesizes at once. References never leave it. */
export function stageOf(construct: IConstruct): IConstruct {
  return Stage.isStage(construct) ? construct : (Stage.of(construct) ?? construct.node.root);
}

/** The scope and all below it, leaving out nested stages. */
export function constructsIn(scope: IConstruct, found: IConstruct[] = []): IConstruct[] {
  found.push(scope);
  for (const child of scope.node.children) {
    if (!Stage.isStage(child)) constructsIn(child, found);
  }
  return found;
}

/** The resources of all the stacks in one stage, and which refers to which. It is built once, not once per queue. */
export class ResourceIndex {
  public static of(construct: IConstruct): ResourceIndex {
    const stage = stageOf(construct);
    const indexes = INDEXES.ensure(stage, () => new Map());
    if (!indexes.has(ResourceIndex)) indexes.set(ResourceIndex, new ResourceIndex(stage));
    return indexes.get(ResourceIndex)!;
  }

  /** Drops the stage's indexes. Call it when the tree may have changed. */
  public static forget(construct: IConstruct): void {
    INDEXES.get(stageOf(construct))?.clear();
  }

  private readonly byType: Map<string, CfnResource[]>;
  private readonly memos = new Map<unknown, unknown>();

  private constructor(stage: IConstruct) {
    const resources = constructsIn(stage).filter(CfnResource.isCfnResource);
    this.byType = groupByEach(resources, (resource) => [resource.cfnResourceType]);
  }

  public all<T extends CfnResource>(type: string): T[] {
    return (this.byType.get(type) ?? []) as T[];
  }

  /** Computes a value once for this state of the tree. */
  public memo<T>(key: unknown, compute: () => T): T {
    if (!this.memos.has(key)) this.memos.set(key, compute());
    return this.memos.get(key) as T;
  }

  /**
   * The resources of a type that refer to the queue in the properties that `select` picks. The answer is kept for the
   * type, so every call for one type must pick the same properties.
   */
  public referringTo<T extends CfnResource>(queue: CfnResource, type: string, select: (resource: T) => unknown[]): T[] {
    const queuesOf = (resource: T): CfnResource[] =>
      select(resource).flatMap((value) => this.queuesIn(resource, value));
    const index = this.memo(type, () => groupByEach(this.all<T>(type), queuesOf));
    return index.get(queue) ?? [];
  }

  /** The queues that an ARN or URL stands for: by reference, or else by their explicit name. */
  public queuesIn(scope: IConstruct, value: unknown): CfnResource[] {
    const referenced = referencedResources(scope, value).filter(({ cfnResourceType }) => cfnResourceType === QUEUE);
    if (referenced.length > 0) return referenced;

    const text = resolveLazy(scope, value);
    if (typeof text !== 'string') return [];
    const [, account, name] = ACCOUNT_AND_NAME.exec(text) ?? [];
    const named = this.memo('queue names', () =>
      groupByEach(this.all<sqs.CfnQueue>(QUEUE), ({ queueName }) => (queueName ? [queueName] : [])),
    );
    const region = REGION_IN_ARN.exec(text)?.[1] ?? Stack.of(scope).region;
    return (named.get(name) ?? []).filter(({ stack }) => !areDifferentEnvironments({ account, region }, stack));
  }

  /**
   * The function that a name or ARN stands for, through any alias or version. Undefined when it is declared elsewhere.
   */
  public functionIn(scope: IConstruct, value: unknown): lambda.CfnFunction | undefined {
    for (const resource of referencedResources(scope, value)) {
      if (resource.cfnResourceType === 'AWS::Lambda::Function') return resource as lambda.CfnFunction;
      if (['AWS::Lambda::Alias', 'AWS::Lambda::Version'].includes(resource.cfnResourceType)) {
        return this.functionIn(resource, (resource as lambda.CfnAlias | lambda.CfnVersion).functionName);
      }
    }
    return undefined;
  }
}
