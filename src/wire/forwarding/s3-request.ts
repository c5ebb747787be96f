/** What a request to S3 asks for, and which permissions that takes. */
import { unescape } from 'node:querystring';
import { Context } from '../../actions/context';
import { callerHome, Need } from '../../actions/grants';
import { ApiRequest } from '../../aws/http';
import { Bucket } from '../../topology/storage';
import { header } from '../http';

/** A host that has the bucket's name in front. */
const BUCKET_HOST = /^(.+?)\.(?:s3[.-](?:.*\.)?amazonaws\.com(?:\.cn)?|localhost)(?::\d+)?$/i;
const SIGNATURE_PARAMETER = /^x-amz-(algorithm|credential|date|expires|signedheaders|signature|security-token)=/i;
/** The parameters that adjust an operation. Any other selects one. */
const OPTION = /^(x-|response-|max-|list-type|prefix|delim|continuation|start-|encoding|fetch|part|versionId)|marker$/i;

/** By the method, the target and the selecting parameter: the operation and, where it differs, the IAM action. */
const OPERATIONS: Readonly<Record<string, readonly [operation: string, action?: string]>> = {
  'GET service': ['ListBuckets', 'ListAllMyBuckets'],
  'GET bucket': ['ListObjects', 'ListBucket'],
  'HEAD bucket': ['HeadBucket', 'ListBucket'],
  'PUT bucket': ['CreateBucket'],
  'DELETE bucket': ['DeleteBucket'],
  'GET bucket versions': ['ListObjectVersions', 'ListBucketVersions'],
  'GET bucket uploads': ['ListMultipartUploads', 'ListBucketMultipartUploads'],
  'GET bucket location': ['GetBucketLocation'],
  'POST bucket delete': ['DeleteObjects', 'DeleteObject'],
  'GET object': ['GetObject'],
  'HEAD object': ['HeadObject', 'GetObject'],
  'PUT object': ['PutObject'],
  'DELETE object': ['DeleteObject'],
  'GET object attributes': ['GetObjectAttributes', 'GetObject'],
  'POST object select': ['SelectObjectContent', 'GetObject'],
  'POST object restore': ['RestoreObject'],
  'GET object acl': ['GetObjectAcl'],
  'PUT object acl': ['PutObjectAcl'],
  'GET object tagging': ['GetObjectTagging'],
  'PUT object tagging': ['PutObjectTagging'],
  'DELETE object tagging': ['DeleteObjectTagging'],
  'POST object uploads': ['CreateMultipartUpload', 'PutObject'],
  'PUT object uploadId': ['UploadPart', 'PutObject'],
  'POST object uploadId': ['CompleteMultipartUpload', 'PutObject'],
  'GET object uploadId': ['ListParts', 'ListMultipartUploadParts'],
  'DELETE object uploadId': ['AbortMultipartUpload'],
};

/** What an operation needs on the bucket's customer key. */
const KEY_ACTIONS: Readonly<Record<string, readonly string[]>> = {
  GetObject: ['kms:Decrypt'],
  PutObject: ['kms:GenerateDataKey'],
  CopyObject: ['kms:GenerateDataKey'],
  UploadPart: ['kms:GenerateDataKey', 'kms:Decrypt'],
};
const CONDITION_HEADERS = ['x-amz-acl', 'x-amz-server-side-encryption', 'x-amz-server-side-encryption-aws-kms-key-id'];

export interface ObjectAddress {
  /** These two are empty for a request to the service, or to the bucket. */
  readonly bucket: string;
  readonly key: string;
  readonly versionId?: string;
}

export interface S3Request extends ObjectAddress {
  /** With the bucket in it, as every emulator understands, and without a presigned URL's signature. */
  readonly url: string;
  /** A key of `OPERATIONS`, if we know the operation. */
  readonly route: string;
  readonly prefix?: string;
  readonly copySource?: ObjectAddress;
}

export function readS3Request(request: ApiRequest): S3Request {
  const [written, query = ''] = request.url.split(/\?(.*)/s);
  const inHost = BUCKET_HOST.exec(header(request, 'host'))?.[1];
  const path = inHost ? `/${inHost}${written}` : written;
  const parameters = new URLSearchParams(query);
  const address = addressIn(path, parameters);
  const target = address.key ? 'object' : address.bucket ? 'bucket' : 'service';
  const selector = [...parameters.keys()].find((name) => !OPTION.test(name)) ?? '';
  const unsigned = query.split('&').filter((pair) => pair !== '' && !SIGNATURE_PARAMETER.test(pair));
  const [sourcePath, sourceQuery] = header(request, 'x-amz-copy-source').split('?');
  return {
    ...address,
    url: unsigned.length > 0 ? `${path}?${unsigned.join('&')}` : path,
    route: `${request.method} ${target} ${selector}`.trimEnd(),
    prefix: parameters.get('prefix') ?? undefined,
    copySource: sourcePath ? addressIn(sourcePath, new URLSearchParams(sourceQuery)) : undefined,
  };
}

function addressIn(path: string, parameters: URLSearchParams): ObjectAddress {
  const [, bucket, key] = /^\/?([^/]*)\/?(.*)$/s.exec(unescape(path))!;
  return { bucket, key, versionId: parameters.get('versionId') ?? undefined };
}

/** Its name in the API, or else its route. */
export function operationOf({ route, copySource }: S3Request): string {
  const operation = OPERATIONS[route]?.[0] ?? route;
  return operation === 'PutObject' && copySource ? 'CopyObject' : operation;
}

export function declaredBucket(name: string, { topology }: Context): Bucket | undefined {
  return topology.storage().buckets.find((bucket) => bucket.name === name);
}

export function bucketArn(name: string, context: Context): string {
  return declaredBucket(name, context)?.arn ?? `arn:${callerHome(context).partition}:s3:::${name || '*'}`;
}

/** An action on one version of an object has a name of its own. */
export function needOnObject(action: string, { bucket, key, versionId }: ObjectAddress, context: Context): Need {
  return {
    action: `s3:${versionId === undefined ? action : action.replace('Object', 'ObjectVersion')}`,
    arn: bucketArn(bucket, context) + (key === '' ? '' : `/${key}`),
    declared: declaredBucket(bucket, context),
  };
}

/** Undefined for an operation that we do not know. */
export function s3Needs(request: ApiRequest, asked: S3Request, context: Context): Need[] | undefined {
  if (!OPERATIONS[asked.route]) return undefined;
  const [operation, action = operation] = OPERATIONS[asked.route];
  const headerKeys = CONDITION_HEADERS.map((name) => [`s3:${name}`, header(request, name) || undefined]);
  const conditionKeys = { 's3:prefix': asked.prefix, ...Object.fromEntries(headerKeys) };
  const usesBucketKey = header(request, 'x-amz-server-side-encryption') !== 'AES256';
  const keyActions = usesBucketKey ? KEY_ACTIONS[operationOf(asked)] : [];
  const needs: Need[] = [{ ...needOnObject(action, asked, context), conditionKeys, keyActions }];
  if (action !== 'PutObject') return needs;

  const setsAcl = !['', 'private'].includes(header(request, 'x-amz-acl'));
  if (setsAcl) needs.push({ ...needOnObject('PutObjectAcl', asked, context), conditionKeys });
  if (header(request, 'x-amz-tagging')) needs.push(needOnObject('PutObjectTagging', asked, context));
  if (asked.copySource) {
    needs.push({ ...needOnObject('GetObject', asked.copySource, context), keyActions: KEY_ACTIONS.GetObject });
  }
  return needs;
}
