import { CodeLocation, Part } from '../../topology';

/** Where a finding points. */
export interface FindingLocation {
  /** The logical ID as the file spells it. */
  readonly resource: string;
  readonly stack: string;
  readonly constructPath?: string;
  readonly file: string;
  readonly line?: number;
  /** Where a CDK app creates the construct, if that was recorded. */
  readonly source?: CodeLocation;
}

export function locate({ source }: Part, property?: string): FindingLocation {
  return {
    resource: source.logicalId,
    stack: source.stack,
    constructPath: source.constructPath,
    file: source.file,
    line: source.line(property),
    source: source.code?.(),
  };
}

/** Such as `lib/shop.ts:12`. Undefined unless CDK recorded the line. */
export function codeLineOf({ source }: Part): string | undefined {
  const code = source.code?.();
  return code && `${code.file}:${code.line}`;
}

/** A fix with the line to which it applies, for a format that shows no other place. */
export function fixWithLine(fix: string, part: Part): string {
  const line = codeLineOf(part);
  return line ? `${fix} (${line})` : fix;
}
