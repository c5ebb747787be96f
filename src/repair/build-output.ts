/** Tells the templates that a tool wrote, and would write again, from those that people write. */
import { sep } from 'node:path';
import { Builder } from './obstacle';
import { SAM_FOLDER, SERVERLESS_FOLDER } from '../template/files/projects';
import { Fields, fieldsOf, listOf } from '../template/values';

const OUTPUT_FOLDERS: Readonly<Record<string, Builder>> = {
  'cdk.out': 'cdk',
  [SAM_FOLDER]: 'sam',
  [SERVERLESS_FOLDER]: 'serverless',
};

/** By where it lies or, since output gets copied, by the marks that its tool leaves. */
export function builderOf(realPath: string, body: Fields): Builder | undefined {
  const folders = realPath.split(sep);
  const byFolder = Object.entries(OUTPUT_FOLDERS).find(([folder]) => folders.includes(folder));
  if (byFolder) return byFolder[1];
  // "aws cloudformation get-template" wraps the template in its answer.
  if (body.Resources === undefined) return 'aws-cli';

  const resources = Object.values(fieldsOf(body.Resources)).map(fieldsOf);
  const bootstrap = fieldsOf(body.Rules).CheckBootstrapVersion;
  if (bootstrap !== undefined || resources.some(isFromCdk)) return 'cdk';
  if (resources.some(isFromSam)) return 'sam';
  const outputs = fieldsOf(body.Outputs);
  const bucket = fieldsOf(body.Resources).ServerlessDeploymentBucket ?? outputs.ServerlessDeploymentBucketName;
  return bucket === undefined ? undefined : 'serverless';
}

function isFromCdk({ Type, Metadata }: Fields): boolean {
  return Type === 'AWS::CDK::Metadata' || 'aws:cdk:path' in fieldsOf(Metadata);
}

/** `sam build` and `sam package` leave the first mark, and the transform the second. */
function isFromSam({ Metadata, Properties }: Fields): boolean {
  const tags = listOf(fieldsOf(Properties).Tags).map(fieldsOf);
  return (
    'SamResourceId' in fieldsOf(Metadata) ||
    tags.some(({ Key, Value }) => Key === 'lambda:createdBy' && Value === 'SAM')
  );
}
