import { DeployedValues } from './deployed-values';
import { Lookups } from './lookups';
import { namesResourceOf, safeOutput } from './outputs';
import { ValueSources } from './sources';
import { readSsmValue } from './ssm';
import { isKnown, Unknown, Value } from '../../aws/unknown';
import { StackInput } from '../../template';
import { fieldsOf, isScalar, own } from '../../template/values';
import { Account } from '../account';
import { DeployedStack } from '../stacks/deployed-stack';
import { usesSecrets } from '../stacks/secrets';
import { StackReader } from '../stacks/stack-reader';

/** The stacks of an account, and the values that they take from SSM and from each other. */
export class AccountStacks implements ValueSources {
  public readonly reader: StackReader;
  private readonly lookups = new Lookups();
  /** The top-level stacks that have a queue, topic, key, role or function that another one imports. */
  private readonly exporters = new Set<DeployedStack>();
  /** The outputs that this reading has asked for. One that is still being worked out is undefined. */
  private readonly outputs = new Map<string, Value<string> | undefined>();

  /** @param asWritten Never take a processed template. */
  constructor(
    readonly account: Account,
    { asWritten }: { readonly asWritten: boolean },
  ) {
    this.reader = new StackReader(account, asWritten);
  }

  /** Reads again and again, until the account has told all that the templates ask for. */
  public async settle<R>(read: () => R): Promise<R> {
    const exportersBefore = this.exporters.size;
    const result = await this.lookups.settle(() => {
      this.outputs.clear();
      return read();
    });
    return this.exporters.size === exportersBefore ? result : this.settle(read);
  }

  /** A top-level stack, as the template reader takes it. */
  public inputOf(stack: DeployedStack, takesFlags = false): StackInput {
    const { name, region, document } = stack;
    const accountValues = new DeployedValues(this, stack, takesFlags);
    return { document, name, deployedAs: name, account: this.account.id, region, stage: region, accountValues };
  }

  /** The stacks that these take a resource from, as far as is known so far. */
  public backgroundOf(roots: readonly DeployedStack[]): StackInput[] {
    const others = [...this.exporters].filter((stack) => !roots.includes(stack));
    return others.sort((a, b) => (a.id < b.id ? -1 : 1)).map((stack) => this.inputOf(stack));
  }

  public ssmValue(selector: string, region: string, asOf?: Date): Value<string> | undefined {
    const name = selector.replace(/:\d+$/, '');
    if (this.mayHoldSecret(name)) return new Unknown({ kind: 'may-be-secret', subject: `the SSM parameter ${name}` });
    const key = `ssm ${region} ${selector} ${asOf?.getTime()}`;
    return this.lookups.ask(key, () => readSsmValue(this.account, selector, region, asOf));
  }

  public mayHoldSecret(ssmName: string): boolean {
    const writesComputedValue = ({ resources, document }: DeployedStack): boolean =>
      [...(isKnown(resources) ? resources : [])].some(([logicalId, { type, physicalId }]) => {
        if (type !== 'AWS::SSM::Parameter' || physicalId !== ssmName) return false;
        const { Properties } = fieldsOf(own(fieldsOf(fieldsOf(document.body).Resources), logicalId));
        return !isScalar(fieldsOf(Properties).Value);
      });
    return this.reader.roots.some(
      ({ family }) => family.some(writesComputedValue) && family.some(({ document }) => usesSecrets(document)),
    );
  }

  public exported(name: string, region: string): Value<string> | undefined {
    const exports = this.lookups.ask(`exports ${region}`, () => this.readExports(region));
    if (!exports || !isKnown(exports)) return exports;
    const subject = `the export ${name}`;
    const stackId = exports.get(name);
    if (stackId === undefined) return new Unknown({ kind: 'not-in-account', subject });
    return this.outputOf(stackId, region, (stack) => stack.outputExportedAs(name) ?? '', subject);
  }

  public stackOutput(stack: string, output: string, region: string): Value<string> | undefined {
    return this.outputOf(stack, region, () => output, `the output ${output} of ${stack}`);
  }

  private outputOf(
    nameOrId: string,
    region: string,
    outputIn: (stack: DeployedStack) => string,
    subject: string,
  ): Value<string> | undefined {
    const stack = this.lookups.ask(`stack ${region} ${nameOrId}`, () => this.reader.read(nameOrId, region));
    if (!stack || !isKnown(stack)) return stack;
    const key = `${region} ${subject}`;
    if (this.outputs.has(key)) return this.outputs.get(key);
    this.outputs.set(key, undefined);
    const value = safeOutput(stack, this.inputOf(stack.root), outputIn(stack), subject);
    this.outputs.set(key, value);
    if (namesResourceOf(stack, stack.output(outputIn(stack)) ?? '')) this.exporters.add(stack.root);
    return value;
  }

  /** The ID of the stack that has each export. */
  private async readExports(region: string): Promise<Value<Map<string, string>>> {
    const subject = { name: `the exports in ${region}`, region };
    const exports = await this.account.list('ListExports', subject, {}, (page) => page.Exports);
    return isKnown(exports) ? new Map(exports.map((each) => [each.Name!, each.ExportingStackId!])) : exports;
  }
}
