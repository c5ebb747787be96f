import { SettingProblem } from '../aws/setting-problem';
import { Unknown, Value } from '../aws/unknown';
import { Secret } from '../common/secret';
import { Authorship } from '../fixes';

/** A place in the source of a CDK app. The file is relative to the working folder. */
export interface CodeLocation {
  readonly file: string;
  readonly line: number;
  readonly column?: number;
}

/** Where a part is declared. A part that a transform makes points at the resource that it was made from. */
export interface SourceLocation {
  readonly file: string;
  /** Unique among the stacks that were read together. */
  readonly stack: string;
  /** The template is not of an app, so nothing says which other stacks it is deployed beside. */
  readonly standalone?: boolean;
  /** The logical ID as the file spells it. */
  readonly logicalId: string;
  /** Set when the logical ID in the file spells out a URL. The other names of the part then leave its secret out. */
  readonly secretLogicalId?: Secret;
  readonly constructPath?: string;
  /** Set when the path in the app spells out a URL, whose secret `constructPath` leaves out. */
  readonly secretConstructPath?: Secret;
  /**
   * The line of a property, or of the resource when it is not written out. Costs a parse, so call it only to report.
   */
  line(property?: string): number | undefined;
  /** How a CDK app or SAM wrote it. It may read the app's construct tree, so call it only for advice. */
  authorship?(): Authorship | undefined;
  /** Where the app creates its construct, if CDK recorded that. It looks for files, so call it only to report. */
  code?(): CodeLocation | undefined;
}

export interface Waiver {
  readonly rule: string;
  readonly reason: string;
}

/** What every part of a topology has. */
export interface Part {
  /** Unique in the topology, and the same for as long as the stack name and the logical ID are. */
  readonly id: string;
  /** The logical ID once transforms have run. */
  readonly logicalId: string;
  /** A short name for people, unique in the topology: the construct path within the stack, or the logical ID. */
  readonly label: string;
  readonly source: SourceLocation;
  readonly waivers: readonly Waiver[];
  /** Set when the part's `Condition` cannot be resolved, so that it may not be created. */
  readonly conditional?: Unknown;
  /** Names that condition. Parts that share one are created together or not at all. */
  readonly condition?: string;
  /** Its `Condition` is false for production, and the environment was left open. */
  readonly absentFromProduction?: boolean;
  /** Errors in how the resource is written, such as a misspelt property, which its settings cannot show. */
  readonly mistakes?: readonly SettingProblem[];
}

/** A part that others refer to. A reference is an ARN, which may hold placeholders or lead outside the topology. */
export interface Resource extends Part {
  readonly arn: string;
  /** The physical name; made up, but stable, when the template leaves it to CloudFormation. */
  readonly name: string;
  /** Another template can reach it: it is in an output, or it has a name of its own. */
  readonly shared: boolean;
}

/** The file of a stack that was read from an account is this and its name. */
export const DEPLOYED_FILE = 'cloudformation:';

export function isDeployed({ source }: Part): boolean {
  return source.file.startsWith(DEPLOYED_FILE);
}

/** The construct path as the app has it, to compare with `node.path`. It may hold a secret, so never show it. */
export function pathInApp({ source }: Part): string | undefined {
  return source.secretConstructPath?.reveal() ?? source.constructPath;
}

/** True when the part is certainly created wherever the others are; otherwise the condition that leaves it open. */
export function existsWith({ conditional, condition }: Part, ...others: readonly Part[]): Value<true> {
  const sharesFate = condition !== undefined && others.some((other) => other.condition === condition);
  return conditional === undefined || sharesFate ? true : conditional;
}

/** Whether there is a deployment with both. Unknown for two different conditions, which may exclude each other. */
export function coexist(first: Part, second: Part): Value<true> {
  return first.conditional ? existsWith(second, first) : true;
}
