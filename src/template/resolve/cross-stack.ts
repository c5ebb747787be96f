import { dirname } from 'node:path';
import { evaluate } from './intrinsics/evaluate';
import { ReferenceChain } from './memo';
import { OtherStacks, Stack } from './stack';
import { withoutMarks } from './stand-ins';
import { Referent } from '../../aws/cause';
import { withoutUrlSecrets } from '../../aws/sns/endpoint-url';
import { describePlaceholders } from '../../aws/unknown';
import { addTo } from '../../common/group-by';
import { Fields, fieldsOf, textOf, Unresolved } from '../values';

interface StackOutput {
  readonly stack: Stack;
  readonly name: string;
}

/** Records that one stack reads an output of another. */
export interface OutputImport {
  readonly importer: Stack;
  readonly output: StackOutput;
}

const ACCOUNT_IN_ARN = /:(\d{12}):/;

/** Resolves `Fn::ImportValue` and `Fn::GetStackOutput` among the stacks that were read together. */
export class CrossStackReferences implements OtherStacks {
  public readonly chain: ReferenceChain = [];
  /** Every import that has been resolved so far. */
  public readonly imports: OutputImport[] = [];
  private readonly outputsByExportName = new Map<string, StackOutput[]>();
  private readonly stacksByName = new Map<string, Stack[]>();

  /** Makes the stack's outputs and exports available to the others. */
  public add(stack: Stack): void {
    addTo(this.stacksByName, stack.input.deployedAs ?? stack.name, stack);
    for (const [name, output] of Object.entries(stack.section('Outputs'))) {
      const { Name } = fieldsOf(fieldsOf(output).Export);
      if (Name === undefined || stack.creates(fieldsOf(output)) === false) continue;
      const exportName = withoutMarks(textOf(evaluate(Name, stack)));
      addTo(this.outputsByExportName, exportName, { stack, name });
    }
  }

  public importValue(importer: Stack, markedName: string): unknown {
    const name = withoutMarks(markedName);
    const { account, region } = importer.input;
    const exports = this.outputsByExportName.get(name) ?? [];
    const candidates = exports.filter(({ stack }) => stack !== importer && mayBeIn(stack, account, region));
    // The name of an export is never a URL, unless by a slip.
    const shownName = withoutUrlSecrets(name);
    return this.read(importer, candidates, { type: 'export', name: describePlaceholders(shownName) }, shownName);
  }

  public stackOutput(importer: Stack, { StackName, OutputName, Region, RoleArn }: Fields): unknown {
    const stackName = withoutMarks(textOf(StackName));
    const name = textOf(OutputName);
    const namesAnotherRegion = typeof Region === 'string' && Region !== importer.environment.region;
    const region = namesAnotherRegion ? Region : importer.input.region;
    const account = RoleArn === undefined ? importer.input.account : ACCOUNT_IN_ARN.exec(textOf(RoleArn))?.[1];

    const stacks = this.stacksByName.get(stackName) ?? [];
    const candidates = stacks.filter((stack) => mayBeIn(stack, account, region)).map((stack) => ({ stack, name }));
    const target: Referent = { type: 'output', name, stack: describePlaceholders(stackName) };
    return this.read(importer, candidates, target, stackName + name);
  }

  /** The value of the one output that is meant. `target` and `label` describe the reference if it stays unresolved. */
  private read(importer: Stack, candidates: readonly StackOutput[], target: Referent, label: string): unknown {
    let [output] = candidates;
    if (candidates.length > 1) {
      // Each stage of an assembly has its own folder, and a stack imports from its own stage.
      const folder = dirname(importer.document.file);
      const inSameFolder = candidates.filter(({ stack }) => dirname(stack.document.file) === folder);
      if (inSameFolder.length !== 1) return new Unresolved({ kind: 'ambiguous', target }, label);
      [output] = inSameFolder;
    }

    const value = output?.stack.output(output.name);
    if (value === undefined) return new Unresolved({ kind: 'outside', target }, label.replaceAll('__unknown_', ''));
    this.imports.push({ importer, output });
    return value;
  }
}

/** Whether the stack could be deployed in this account and Region. One that is not stated matches any. */
function mayBeIn({ input }: Stack, account: string | undefined, region: string | undefined): boolean {
  return mayMatch(input.account, account) && mayMatch(input.region, region);
}

function mayMatch(a: string | undefined, b: string | undefined): boolean {
  return a === undefined || b === undefined || a === b;
}
