import { describeCdkFix } from './cdk/describe';
import { describeFix } from './describe-fix';
import { describeSamFix } from './sam/describe';
import { dialectOf } from '../dialects/dialect-of';
import { Fix } from '../fix';
import { FixContext } from '../part-name';

/** The fix in the words of whoever wrote the parts to change: CDK's props, SAM's properties or CloudFormation's. */
export function adviseOn(fix: Fix, context: FixContext): string {
  return describeCdkFix(fix, context) ?? describeSamFix(fix, context) ?? describeFix(fix, dialectOf(context.subject));
}
