import { DeployedResource, DeployedStack, StackDescription } from './deployed-stack';
import { readDeployedTemplate } from './read-template';
import { isKnown, Unknown, Value } from '../../aws/unknown';
import { inParallel } from '../../dlq/sqs/concurrency';
import { NESTED_STACK } from '../../template/resolve/open-stacks';
import { DEPLOYED_FILE } from '../../topology/part';
import { Account, GENTLE_CONCURRENCY, Subject } from '../account';

/** A stack in one of these states has a name and a template, but no resources. */
const NOT_DEPLOYED = ['REVIEW_IN_PROGRESS', 'ROLLBACK_COMPLETE', 'DELETE_COMPLETE'];

/** Reads stacks from CloudFormation, each once, with those that are nested in them. */
export class StackReader {
  /** The top-level stacks that have been read so far. */
  public readonly roots: DeployedStack[] = [];
  private readonly rootsById = new Map<string, Promise<Value<DeployedStack>>>();

  /** @param asWritten Never take a processed template. */
  constructor(
    private readonly account: Account,
    private readonly asWritten: boolean,
  ) {}

  /**
   * A nested stack is reached through its top-level stack, since only that shows which of its parameters were passed
   * a secret.
   */
  public async read(nameOrId: string, region: string): Promise<Value<DeployedStack>> {
    const description = await this.describe(nameOrId, region);
    if (!isKnown(description)) return description;
    const { StackId, RootId = description.ParentId } = description;
    if (RootId !== undefined && RootId !== StackId) {
      const above = await this.read(RootId, region);
      if (!isKnown(above)) return above;
      const found = above.family.find(({ id }) => id === StackId);
      return found ?? new Unknown({ kind: 'not-reached', stack: description.StackName!, root: above.name });
    }
    if (!this.rootsById.has(StackId!)) this.rootsById.set(StackId!, this.readRoot(description, region));
    return this.rootsById.get(StackId!)!;
  }

  private async readRoot(description: StackDescription, region: string): Promise<Value<DeployedStack>> {
    const stack = await this.readFamily(description, region);
    if (isKnown(stack)) this.roots.push(stack);
    return stack;
  }

  private async describe(nameOrId: string, region: string): Promise<Value<StackDescription>> {
    const name = `the stack ${stackNameIn(nameOrId)}`;
    const reply = await this.account.read('DescribeStacks', { name, region }, { StackName: nameOrId });
    if (!isKnown(reply)) return reply;
    const [description] = reply.Stacks ?? [];
    if (!description) return new Unknown({ kind: 'not-in-account', subject: name });
    const status = description.StackStatus ?? '';
    if (!NOT_DEPLOYED.includes(status)) return description;
    return new Unknown({ kind: 'stack-not-deployed', stack: description.StackName!, status });
  }

  private async readFamily(
    description: StackDescription,
    region: string,
    parent?: DeployedStack,
  ): Promise<Value<DeployedStack>> {
    const subject = { id: description.StackId!, name: `the stack ${description.StackName}`, region };
    const choice = { asWritten: this.asWritten, mayGetSecrets: passesSecrets(parent) };
    const file = DEPLOYED_FILE + description.StackName;
    const document = await readDeployedTemplate(this.account, subject, file, choice);
    if (!isKnown(document)) return document;
    const resources = await this.readResources(subject);
    const stack = new DeployedStack(description, region, document, resources, parent);

    const nested = isKnown(resources) ? [...resources].filter(([, { type }]) => type === NESTED_STACK) : [];
    const readNested = async ([logicalId, { physicalId }]: [string, DeployedResource]): Promise<void> => {
      const child = await this.describe(physicalId, region);
      stack.nested.set(logicalId, isKnown(child) ? await this.readFamily(child, region, stack) : child);
    };
    await inParallel(nested, readNested, GENTLE_CONCURRENCY);
    return stack;
  }

  private async readResources(stack: Subject & { id: string }): Promise<Value<Map<string, DeployedResource>>> {
    const input = { StackName: stack.id };
    const summaries = await this.account.list(
      'ListStackResources',
      stack,
      input,
      (page) => page.StackResourceSummaries,
    );
    if (!isKnown(summaries)) return summaries;
    const existing = summaries.filter((each) => each.PhysicalResourceId && each.ResourceStatus !== 'DELETE_COMPLETE');
    return new Map(
      existing.map((each) => [
        each.LogicalResourceId!,
        { type: each.ResourceType!, physicalId: each.PhysicalResourceId! },
      ]),
    );
  }
}

/** A stack's ID is `arn:…:stack/NAME/UUID`. */
export function stackNameIn(nameOrId: string): string {
  return nameOrId.split('/')[1] ?? nameOrId;
}

function passesSecrets(stack: DeployedStack | undefined): boolean {
  return stack !== undefined && (stack.noEcho.size > 0 || passesSecrets(stack.parent));
}
