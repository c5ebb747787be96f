import { LambdaFunction } from '../../topology';

/** The construct ids that CDK gives to the functions which it adds to serve custom resources during a deployment. */
const HELPER_IDS = [
  /CustomResourceProvider/,
  /^LogRetention[\da-f]{32}/,
  /^BucketNotificationsHandler[\da-f]{32}/,
  /^AWS679f53fac002430cb0da5b7982bd2287/,
  /^Custom(::)?CDK(BucketDeployment|ECRDeployment)/,
  /framework-?(onEvent|isComplete|onTimeout)/,
];

/** Whether CDK added the function for its own use. No message ever reaches one. */
export function isCdkHelper({ logicalId }: LambdaFunction): boolean {
  return HELPER_IDS.some((pattern) => pattern.test(logicalId));
}
