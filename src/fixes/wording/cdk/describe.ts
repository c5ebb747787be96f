import { describeCdkAddition } from './additions';
import { nameConstruct } from './code';
import { describeCdkGrant, describeQueueGrants } from './grants';
import { describeCdkStep } from './manual-steps';
import { describeCdkRemoval, describeCdkSet } from './settings';
import { lowerFirst } from '../../../common/text';
import { dialectOf } from '../../dialects/dialect-of';
import { Fix, isAddition } from '../../fix';
import { constructOf, FixContext } from '../../part-name';
import { describeFix } from '../describe-fix';

/** The fix as a change to a CDK app, with its code between backticks. Undefined if no app wrote the part. */
export function describeCdkFix(fix: Fix, context: FixContext): string | undefined {
  const { subject } = context;
  const construct = constructOf(subject);
  const withCode = describeWithCode(fix, context);
  if (withCode || !construct) return withCode;
  return `For ${nameConstruct(construct)}, ${lowerFirst(describeFix(fix, dialectOf(subject)))}`;
}

function describeWithCode(fix: Fix, context: FixContext): string | undefined {
  const { subject } = context;
  if (fix.kind === 'set') return describeCdkSet(fix, subject);
  if (fix.kind === 'remove') {
    const construct = constructOf(fix.part ?? subject);
    return construct && describeCdkRemoval(fix, construct);
  }
  if (fix.kind === 'manual') {
    if (fix.step === 'grant-or-drop-queue') return describeQueueGrants(context);
    const construct = constructOf(subject);
    return construct && describeCdkStep(fix, construct);
  }
  return isAddition(fix) ? describeCdkAddition(fix) : describeCdkGrant(fix, context);
}
