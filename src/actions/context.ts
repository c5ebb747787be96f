import { stateFor } from './state-for';
import { formatArn, parseArn } from '../aws/arn';
import { ADMINISTRATOR, Caller } from '../aws/iam/access';
import { STAND_IN_ACCOUNT, STAND_IN_REGION, standInAccountIn } from '../aws/unknown';
import { JsonObject } from '../common/json';
import { Emulator } from '../emulator/emulator';
import { Invocation } from '../emulator/lambda/invocation';
import { Details } from '../emulator/sqs/message';
import { Topology } from '../topology';

/** What the server or the test knows about a call, besides the request itself. */
export interface CallOptions {
  /** @default the account's administrator */
  readonly caller?: Caller;
  /** What people call the function or worker that makes the call. */
  readonly label?: string;
  /** The invocation that makes the call, so that a failure appears in the stories of its messages. */
  readonly invocation?: Invocation;
  /** Once it is aborted, a long poll takes no message and rejects. */
  readonly signal?: AbortSignal;
  /** Where queue URLs point, such as `http://127.0.0.1:4566`. @default AWS's own hosts */
  readonly endpoint?: string;
  /** Where the messages that the call sends come from, for stories and for Lambda's loop detection. */
  readonly lineage?: Pick<Details, 'origin' | 'hops'>;
  /** Holds FIFO queues to AWS's calls a second. @default false */
  readonly throttle?: boolean;
}

/** What an action knows about the call, besides its input. */
export interface Context {
  readonly world: Emulator;
  readonly topology: Topology;
  readonly options: CallOptions;
  readonly caller: Caller;
  /** The Region that the request was signed for. */
  readonly region: string;
  readonly traceHeader: string | undefined;
}

/** Takes and gives the API's own shapes, with binary values in base64. Throws `AwsError`. */
export type ApiAction = (input: JsonObject, context: Context) => object | Promise<object>;

/** By the name that the API gives each. */
export type Actions = Readonly<Record<string, ApiAction>>;

export interface Home {
  readonly partition: string;
  readonly region: string;
  readonly account: string;
}

/** Where the first queue, topic or function of the templates lives. Callers act in that account. */
export const homeOf = stateFor((topology: Topology): Home => {
  const [first] = [...topology.all('queue'), ...topology.all('topic'), ...topology.all('function')];
  return parseArn(first?.arn ?? '') ?? { partition: 'aws', region: STAND_IN_REGION, account: STAND_IN_ACCOUNT };
});

/** The ARN of a resource in the caller's account and Region. */
export function localArn(service: string, resource: string, { topology, region }: Context): string {
  const { partition, account } = homeOf(topology);
  return formatArn({ partition, service, region, account, resource });
}

/** A stack that names no account and Region may be deployed anywhere, so its resources are in every Region. */
export function isInRegion(arn: string, { topology, region }: Context): boolean {
  const parts = parseArn(arn);
  if (parts?.region === region) return true;
  const declared = topology.find('queue', arn) ?? topology.find('topic', arn);
  return declared !== undefined && parts?.region === STAND_IN_REGION && standInAccountIn(parts.account) !== undefined;
}

export function callerArn({ caller, topology }: Context): string {
  if (caller.kind === 'role') return caller.arn;
  const { partition, account } = homeOf(topology);
  return caller.kind === 'service' ? caller.service : `arn:${partition}:iam::${account}:user/administrator`;
}

/** What people call the function or worker that makes the call, or else its role. */
export function callerLabel(context: Context): string {
  const { options, topology } = context;
  return options.label ?? options.invocation?.fn.label ?? topology.labelOf(callerArn(context));
}

/** @param region The one that the request was signed for. By default, that of the templates. */
export function contextOf(
  emulator: Emulator,
  region: string | undefined,
  options: CallOptions = {},
  traceHeader?: string,
): Context {
  const { topology } = emulator;
  const caller = options.caller ?? ADMINISTRATOR;
  return { world: emulator, topology, options, caller, region: region ?? homeOf(topology).region, traceHeader };
}
