import { Destination } from './destination';
import { deleteObjects } from './s3-delete-objects';
import { bucketArn, declaredBucket, needOnObject, operationOf, s3Needs, S3Request } from './s3-request';
import { Context } from '../../actions/context';
import { accessTo, assumeAccess, denialOf } from '../../actions/grants';
import { announceObject, ObjectChange } from '../../actions/s3/notifications';
import { ApiRequest, ApiResponse } from '../../aws/http';
import { isDenied } from '../../aws/iam/access';
import { header } from '../http';

const CREATIONS: Readonly<Record<string, ObjectChange['eventName']>> = {
  PutObject: 'ObjectCreated:Put',
  CopyObject: 'ObjectCreated:Copy',
  CompleteMultipartUpload: 'ObjectCreated:CompleteMultipartUpload',
};

/** Forwards a call to S3. What it changes in the forward target becomes its bucket's notifications. */
export async function forwardToS3(
  given: ApiRequest,
  asked: S3Request,
  destination: Destination,
  context: Context,
): Promise<ApiResponse> {
  const { target } = destination;
  const request = target ? { ...given, url: asked.url } : given;
  const operation = operationOf(asked);
  const declared = declaredBucket(asked.bucket, context);
  if (declared) await target?.createBucket(declared);
  const announce = (change: Omit<ObjectChange, 'bucketArn'>): void => {
    const { world, options } = context;
    if (target) {
      announceObject(world, { ...change, bucketArn: bucketArn(asked.bucket, context) }, options.lineage?.hops);
    }
  };
  if (operation === 'DeleteObjects') return deleteObjects(request, asked.bucket, { destination, context, announce });

  const needs = s3Needs(request, asked, context);
  if (needs) destination.requireGrants(needs);
  else if (context.caller.kind === 'role') assumeAccess(`s3:${operation}`, { kind: 'untold-permission' }, context);
  const response = await destination.send(request);
  if (response.status === 404 && target && /^(Get|Head)Object$/.test(operation)) hideAbsence(asked, context);
  if (response.status >= 300 || !target) return response;

  const { key } = asked;
  const versionId = header(response, 'x-amz-version-id') || undefined;
  if (operation === 'DeleteObject') {
    const isMarked = header(response, 'x-amz-delete-marker') === 'true' && asked.versionId === undefined;
    announce({ key, versionId, eventName: isMarked ? 'ObjectRemoved:DeleteMarkerCreated' : 'ObjectRemoved:Delete' });
  } else if (Object.hasOwn(CREATIONS, operation)) {
    // The request does not tell the size of a copy, of a multipart upload or of a body in signed chunks.
    const stored = await destination.send({ method: 'HEAD', url: asked.url.split('?')[0], headers: {}, body: '' });
    const size = Number(header(stored, 'content-length'));
    announce({
      key,
      versionId,
      size,
      eTag: header(stored, 'etag').replaceAll('"', ''),
      eventName: CREATIONS[operation],
    });
  }
  return response;
}

/** S3 tells that an object is missing only to a caller who may list the bucket. Any other is denied. */
function hideAbsence({ bucket, key }: S3Request, context: Context): void {
  const need = { ...needOnObject('ListBucket', { bucket, key: '' }, context), conditionKeys: { 's3:prefix': key } };
  if (isDenied(accessTo(need, context))) throw denialOf(need, context);
}
