import { Context } from '../../actions/context';
import { accessTo, arnForCaller, assumeAccess, requireGrant, UNTOLD_RESOURCE } from '../../actions/grants';
import { ApiRequest } from '../../aws/http';
import { isJsonObject, parseJson } from '../../common/json';
import { Exchange } from '../protocol';

/**
 * The services in which an operation needs the IAM action of its own name, from the role's own policies. Elsewhere an
 * action may have another name, a resource policy may allow it, or it may need no permission at all.
 */
const PLAIN_SERVICES = new Set([
  'athena',
  'cloudwatch',
  'comprehend',
  'ecs',
  'firehose',
  'kinesis',
  'rekognition',
  'secretsmanager',
  'ses',
  'ssm',
  'states',
  'textract',
  'translate',
]);

/** The member of an input that names the resource, with what stands before a bare name in the ARN. */
const RESOURCE_MEMBERS: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  kinesis: { StreamARN: '', StreamName: 'stream/' },
  firehose: { DeliveryStreamName: 'deliverystream/' },
  states: { stateMachineArn: '', executionArn: '' },
};

/** Denies only what AWS is certain to deny. Whatever is not certain to be allowed is a caveat. */
export function requireGrantOnOtherService(
  request: ApiRequest,
  service: string,
  exchange: Exchange | undefined,
  context: Context,
): void {
  const action = `${service}:${exchange?.action ?? '*'}`;
  if (exchange && PLAIN_SERVICES.has(service)) {
    requireGrant({ action, arn: resourceOf(request, service, context) }, context);
  } else if (accessTo({ action, arn: UNTOLD_RESOURCE }, context) !== 'allowed') {
    assumeAccess(action, { kind: 'untold-permission' }, context);
  }
}

function resourceOf({ body, ownEndpoint }: ApiRequest, service: string, context: Context): string {
  const input = parseJson(body.toString());
  if (ownEndpoint || !isJsonObject(input)) return UNTOLD_RESOURCE;
  for (const [member, prefix] of Object.entries(RESOURCE_MEMBERS[service] ?? {})) {
    const value = input[member];
    if (typeof value === 'string') return prefix === '' ? value : arnForCaller(service, prefix + value, context);
  }
  return UNTOLD_RESOURCE;
}
