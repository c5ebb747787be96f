import { createHash } from 'node:crypto';
import { Destination } from './destination';
import { needOnObject } from './s3-request';
import { reportFailedCall } from '../../actions/call-reports';
import { Context } from '../../actions/context';
import { ObjectChange } from '../../actions/s3/notifications';
import { AwsError } from '../../aws/errors';
import { ApiRequest, ApiResponse } from '../../aws/http';
import { response } from '../http';
import { toXml } from '../query-protocol';

/** An entry of the request or of its answer. */
interface Entry {
  readonly Key: string;
  readonly VersionId?: string;
  readonly DeleteMarker?: string;
  readonly DeleteMarkerVersionId?: string;
}

interface Deletion {
  readonly destination: Destination;
  readonly context: Context;
  readonly announce: (change: Omit<ObjectChange, 'bucketArn'>) => void;
}

/** `DeleteObjects` is authorized key by key. It succeeds, and lists the keys that were denied among its errors. */
export async function deleteObjects(request: ApiRequest, bucket: string, deletion: Deletion): Promise<ApiResponse> {
  const { destination, context, announce } = deletion;
  const { Object: objects = [], Quiet } = parseXml(request.body).Delete ?? {};
  const judged = (objects as Entry[]).map((entry) => {
    const address = { bucket, key: entry.Key, versionId: entry.VersionId };
    return { entry, denial: destination.denialOf(needOnObject('DeleteObject', address, context)) };
  });
  const denials = judged.flatMap(({ entry, denial }) => (denial ? { entry, denial } : []));
  if (denials.length > 0) reportFailedCall('s3:DeleteObjects', denials[0].denial, context);
  else if (!destination.target || objects.length === 0) return destination.send(request);

  const allowed = judged.filter(({ denial }) => !denial).map(({ entry }) => entry);
  const answer = allowed.length > 0 ? await destination.send(requestToDelete(allowed, request)) : undefined;
  if (answer && answer.status >= 300) return answer;
  const { Deleted = [], Error: failures = [] } = (answer && parseXml(answer.body).DeleteResult) || {};
  for (const { Key: key, VersionId, DeleteMarker, DeleteMarkerVersionId } of Deleted as Entry[]) {
    const isMarked = DeleteMarker === 'true' && VersionId === undefined;
    const eventName = isMarked ? 'ObjectRemoved:DeleteMarkerCreated' : 'ObjectRemoved:Delete';
    announce({ key, eventName, versionId: VersionId ?? DeleteMarkerVersionId });
  }
  const denied = denials.map(({ entry, denial }) => ({ ...entry, Code: denial.code, Message: denial.message }));
  const entries = elements('Deleted', Quiet === 'true' ? [] : Deleted) + elements('Error', [...failures, ...denied]);
  return response(200, 'application/xml', `<DeleteResult>${entries}</DeleteResult>`);
}

/** It is never quiet, since the answer must tell what to announce. */
function requestToDelete(entries: readonly Entry[], original: ApiRequest): ApiRequest {
  const body = `<Delete>${elements('Object', entries)}</Delete>`;
  const kept = Object.entries(original.headers).filter(([name]) => !/checksum|content-/.test(name));
  const digest = createHash('md5').update(body).digest('base64');
  const headers = { ...Object.fromEntries(kept), 'content-type': 'application/xml', 'content-md5': digest };
  return { ...original, headers, body };
}

function elements(name: string, entries: readonly object[]): string {
  return entries.map((entry) => toXml({ [name]: entry })).join('');
}

function parseXml(xml: string | Buffer): Record<string, Record<string, any> | undefined> {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded only for this operation
  const { XMLParser } = require('fast-xml-parser') as typeof import('fast-xml-parser');
  const isArray = (name: string): boolean => ['Object', 'Deleted', 'Error'].includes(name);
  const parser = new XMLParser({ isArray, parseTagValue: false, trimValues: false, htmlEntities: true });
  try {
    return parser.parse(xml.toString());
  } catch {
    throw new AwsError('MalformedXML', 'The XML you provided was not well-formed.');
  }
}
