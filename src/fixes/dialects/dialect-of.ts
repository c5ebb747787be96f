import { CDK, CDK_L1 } from './cdk';
import { CLOUDFORMATION } from './cloudformation';
import { Dialect } from './dialect';
import { SAM_EVENT } from './sam';
import { constructOf, PartName, samOriginOf } from '../part-name';

/** The names under which the author of a part knows its settings. An escape hatch takes CloudFormation's. */
export function dialectOf(part: PartName): Dialect {
  const construct = constructOf(part);
  if (construct && !construct.library) return construct.level === 'L1' ? CDK_L1 : CDK;
  return samOriginOf(part)?.eventType ? SAM_EVENT : CLOUDFORMATION;
}
