import { Authorship, CdkAuthorship, SamAuthorship } from './authorship';

/** As much of a topology's part as it takes to name it, and to find it again. */
export interface PartName {
  readonly id: string;
  readonly logicalId: string;
  readonly label: string;
  readonly source?: { readonly stack?: string; authorship?(): Authorship | undefined };
}

/** Undefined unless a CDK app wrote the part. */
export function constructOf(part: PartName | undefined): CdkAuthorship | undefined {
  const authorship = part?.source?.authorship?.();
  return authorship?.tool === 'cdk' ? authorship : undefined;
}

/** Undefined unless the SAM transform makes the part. */
export function samOriginOf(part: PartName | undefined): SamAuthorship | undefined {
  const authorship = part?.source?.authorship?.();
  return authorship?.tool === 'sam' ? authorship : undefined;
}

/** The part at fault, and the way to the others that its fix names. */
export interface FixContext {
  readonly subject: PartName;
  readonly related: readonly PartName[];
  /** Undefined for what lies outside the templates. */
  partAt(arn: string | undefined): PartName | undefined;
  policiesOn(arn: string): readonly PartName[];
}
