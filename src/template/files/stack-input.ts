import { basename, dirname, resolve } from 'node:path';
import { AccountValues } from './account-values';
import { ConstructTree } from './construct-tree';
import { Document, TEMPLATE_EXTENSION } from './document';
import { CodeLocation, Waiver } from '../../topology';

/** What a cloud assembly records about a stack's constructs, those of its nested stacks included. */
export interface Constructs {
  /** The stack's own construct path. */
  readonly root: string;
  /** The construct paths of each logical ID. There can be several, since nested stacks may repeat an ID. */
  readonly paths: ReadonlyMap<string, readonly string[]>;
  /** The rules that are acknowledged on each construct, by its path. */
  readonly acknowledged: ReadonlyMap<string, readonly Waiver[]>;
  readonly tree: ConstructTree;
  /** Where the app creates the construct at this path. */
  codeOf(path: string): CodeLocation | undefined;
}

/**
 * A parameter as AWS's tools pass it to a deployment. For an SSM parameter it only says where the value is kept.
 * Without text, the deployment keeps the value that it had.
 */
export class DeployArgument {
  constructor(readonly text: string | undefined) {}
}

/** By name. Plain text is the value that the template gets. */
export type ParameterValues = Readonly<Record<string, string | DeployArgument>>;

/** A template, and what is known about how it is deployed. */
export interface StackInput {
  readonly document: Document;
  readonly name: string;
  /** The name that CloudFormation will know it by; undefined when we have only the file's. */
  readonly deployedAs?: string;
  readonly account?: string;
  readonly region?: string;
  /** Values for this stack alone. Those given for all stacks win. */
  readonly parameters?: ParameterValues;
  /** Equal for the stacks of one app or stage, which are deployed together. */
  readonly stage?: string;
  readonly constructs?: Constructs;
  /** Set when the account that it is deployed to can be asked. */
  readonly accountValues?: AccountValues;
  /** By file, the templates to take for its nested stacks in place of those on disk. */
  readonly revisions?: ReadonlyMap<string, Document>;
}

/** A stack outside any assembly is named after its file or, if that is just `template.yaml`, after its folder. */
export function standaloneStack(document: Document): StackInput {
  const stem = basename(document.file)
    .replace(TEMPLATE_EXTENSION, '')
    .replace(/\.template$/, '');
  return { document, name: stem === 'template' ? basename(dirname(resolve(document.file))) : stem };
}
