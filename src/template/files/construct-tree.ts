import { dirname, join } from 'node:path';
import { isFile, readTextOfAnySize } from './read';
import { InputError } from '../../aws/errors';
import { Fields, fieldsOf, own, textOf } from '../values';

/**
 * The classes of an app's constructs, from `tree.json`. It is read at the first question, since only advice needs it.
 * An app can turn the file off, so a tree that is missing or broken has no answers.
 */
export class ConstructTree {
  private readonly classes = new Map<string, string | undefined>();
  private readonly files = new Map<string, Fields>();

  /** @param folder The app's own assembly. Those of its stages have no tree. */
  constructor(readonly folder: string) {}

  /** The nearest class that a library exports, such as `aws-cdk-lib.aws_sqs.Queue`. */
  public classOf(path: string): string | undefined {
    if (!this.classes.has(path)) this.classes.set(path, this.lookUp(path));
    return this.classes.get(path);
  }

  private lookUp(path: string): string | undefined {
    let node = fieldsOf(this.read('tree.json').tree);
    for (const id of path.split('/')) node = this.followed(fieldsOf(own(fieldsOf(node.children), id)));
    return textOf(fieldsOf(node.constructInfo).fqn) || undefined;
  }

  /** CDK moves the branches of a large tree into further files. */
  private followed(node: Fields): Fields {
    if (typeof node.fileName !== 'string') return node;
    const { tree, forest } = this.read(node.fileName);
    return fieldsOf(tree ?? own(fieldsOf(forest), textOf(node.treeId)));
  }

  private read(name: string): Fields {
    if (!this.files.has(name)) this.files.set(name, readIfSound(join(this.folder, name)));
    return this.files.get(name)!;
  }
}

/** The assembly of the app, for that of one of its stages. */
export function appAssemblyOf(folder: string): string {
  const parent = dirname(folder);
  return parent !== folder && isFile(join(parent, 'cdk.out')) ? appAssemblyOf(parent) : folder;
}

function readIfSound(file: string): Fields {
  try {
    return fieldsOf(JSON.parse(readTextOfAnySize(file)));
  } catch (error) {
    if (error instanceof InputError || error instanceof SyntaxError) return {};
    throw error;
  }
}
