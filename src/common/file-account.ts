import { printable } from './text';

/** Why a search of a folder left a file or a folder out. */
export type PassOverReason =
  | 'excluded'
  | 'dependencies'
  | 'hidden'
  | 'copy'
  | 'serverless-source'
  | 'broken-fixture'
  | 'broken-link'
  | 'too-large'
  | 'no-template';

export interface PassedOver {
  readonly path: string;
  readonly reason: PassOverReason;
}

/** A file that was named, or is meant as a template, and cannot be used. */
export interface Unreadable {
  readonly path: string;
  /** One printable line, with the place, the cause and the fix. */
  readonly message: string;
}

/** A project whose templates a tool has yet to write. */
export interface UnbuiltProject {
  /** Its `cdk.json` or `serverless.yml`, or a text template such as Jinja's. */
  readonly path: string;
  readonly tool: keyof typeof TOOLS | 'text-template';
}

/** What became of the files at the given paths. */
export interface FileAccount {
  /** The given folders that were searched. A cloud assembly is not, since it lists its templates. */
  readonly searched: readonly string[];
  /** The templates, those of nested stacks included. */
  readonly read: readonly string[];
  readonly passedOver: readonly PassedOver[];
  readonly unreadable: readonly Unreadable[];
  readonly unbuilt: readonly UnbuiltProject[];
}

export const TOOLS = {
  cdk: { project: 'a CDK app', command: 'npx cdk synth' },
  serverless: { project: 'a Serverless Framework service', command: 'npx serverless package' },
} as const;

export function describeUnbuilt({ path, tool }: UnbuiltProject): string {
  if (tool === 'text-template') {
    return `${printable(path)}: this has tags for Jinja or a like tool. Give the rendered file, or --exclude it.`;
  }
  const { project, command } = TOOLS[tool];
  return `${printable(path)}: this is ${project} that has not been built. Run "${command}" in its folder.`;
}
