import { DeployedResource } from './deployed-stack';

/** The types that others refer to by a name or an ARN, and whose physical ID ends with that name. */
const NAMED_BY_ID = new Set([
  'AWS::SQS::Queue',
  'AWS::SNS::Topic',
  'AWS::KMS::Key',
  'AWS::IAM::Role',
  'AWS::Lambda::Function',
  'AWS::S3::Bucket',
  'AWS::CloudWatch::Alarm',
  'AWS::CloudWatch::CompositeAlarm',
  'AWS::Events::Rule',
  'AWS::Pipes::Pipe',
  'AWS::Scheduler::Schedule',
  'AWS::StepFunctions::StateMachine',
]);

export function physicalNameOf({ type, physicalId }: DeployedResource): string | undefined {
  return NAMED_BY_ID.has(type) ? lastNameIn(physicalId) : undefined;
}

/** The end of a URL, of an ARN, or of a rule's `BUS|NAME`. */
export function lastNameIn(address: string): string {
  return address.split(/[/:|]/).at(-1)!;
}
