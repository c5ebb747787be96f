/** An AWS account on a loopback port. It answers in the shapes of the API models, in small pages. */
import { once } from 'node:events';
import { createServer, IncomingMessage } from 'node:http';
import { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export const ACCOUNT = '111122223333';
export const REGION = 'us-east-1';
export const queueArn = (name: string) => `arn:aws:sqs:${REGION}:${ACCOUNT}:${name}`;
export const topicArn = (name: string) => `arn:aws:sns:${REGION}:${ACCOUNT}:${name}`;
/** Nothing listens at this host, so a client that followed the URL would fail. */
export const queueUrl = (name: string) => `http://127.0.0.1:9/${ACCOUNT}/${name}`;
export const stackId = (name: string) => `arn:aws:cloudformation:${REGION}:${ACCOUNT}:stack/${name}/0a1b`;
const DEPLOYED_AT = '2026-06-01T00:00:00Z';

export interface MockStack {
  /** YAML text, or a template. */
  template: string | { Resources: Record<string, any>; [section: string]: unknown };
  processed?: object;
  status?: string;
  region?: string;
  parent?: string;
  /** A pair is the name of an SSM parameter and its value. */
  parameters?: Record<string, string | [string, string]>;
  /** The type and physical ID of each resource. Those of a template that is no text are made up unless given. */
  resources?: Record<string, [string, string]>;
  /** By the name of the output, which is also that of its export. */
  exports?: Record<string, string>;
}

export interface MockState {
  stacks?: Record<string, MockStack>;
  queues?: Record<string, Record<string, string>>;
  tags?: Record<string, Record<string, string>>;
  topics?: Record<string, { attributes?: object; subscriptions?: MockSubscription[] }>;
  /** The versions of each parameter, oldest first. */
  ssm?: Record<string, { value: string; type?: string; at?: string }[]>;
}

interface MockSubscription {
  protocol: string;
  endpoint: string;
  pending?: boolean;
  attributes?: object;
}

export interface MockCall {
  /** As IAM names it. */
  permission: string;
  region: string;
  input: any;
}

class Refusal {
  constructor(
    readonly code: string,
    readonly message = 'Refused.',
    readonly status = 400,
  ) {}
}

const DENIALS = { sns: 'AuthorizationError', ssm: 'AccessDeniedException' };
const THROTTLES = { sqs: 'RequestThrottled', ssm: 'ThrottlingException' };

export async function startAccount(state: MockState, pageSize = 2) {
  const account = {
    url: '',
    calls: [] as MockCall[],
    mostAtOnce: 0,
    denies: (_call: MockCall) => false,
    throttles: (_call: MockCall) => false,
    close: () => void server.close().closeAllConnections(),
  };
  const actions = actionsOn(state, pageSize);
  let underWay = 0;
  const server = createServer(async (request, response) => {
    account.mostAtOnce = Math.max(account.mostAtOnce, ++underWay);
    // A fault in this mock still gets a reply, or its test would wait for the timeout.
    let reply = { status: 400, body: '' };
    try {
      reply = await answer(request);
    } finally {
      underWay--;
      response.writeHead(reply.status).end(reply.body);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  account.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return account;

  async function answer(request: IncomingMessage) {
    // AWS refuses what is not signed, such as the question of whether this is `serve`.
    if (!request.headers.authorization?.startsWith('AWS4')) return { status: 403, body: '' };
    const [, region, service] = /\/([\w-]+)\/(\w+)\/aws4_request/.exec(request.headers.authorization!)!;
    const target = request.headers['x-amz-target'] as string | undefined;
    const body = await text(request);
    const input = target ? JSON.parse(body) : Object.fromEntries(new URLSearchParams(body));
    const action = target ? target.split('.')[1] : input.Action;
    const call = { permission: `${service}:${action}`, region, input };
    account.calls.push(call);
    try {
      if (account.denies(call)) throw new Refusal(DENIALS[service] ?? 'AccessDenied', `Not allowed: ${body}`, 403);
      if (account.throttles(call)) throw new Refusal(THROTTLES[service] ?? 'Throttling', 'Rate exceeded');
      const output = actions[action](input, region);
      const document = { [`${action}Response`]: { [`${action}Result`]: output } };
      return { status: 200, body: target ? JSON.stringify(output) : xml(document) };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { code, message, status } = error;
      const document = { ErrorResponse: { Error: { Type: 'Sender', Code: code, Message: message } } };
      return { status, body: target ? JSON.stringify({ __type: code, message }) : xml(document) };
    }
  }
}

function actionsOn({ stacks = {}, queues = {}, tags = {}, topics = {}, ssm = {} }: MockState, pageSize: number) {
  const page = (key: string, items: unknown[], { NextToken = '0' }) => {
    const end = Number(NextToken) + pageSize;
    return { [key]: items.slice(Number(NextToken), end), NextToken: end < items.length ? String(end) : undefined };
  };
  const found = <T>(value: T | undefined, refusal: Refusal) => {
    if (value === undefined) throw refusal;
    return value;
  };
  const stackOf = ({ StackName }, region: string) => {
    const name = StackName.split('/')[1] ?? StackName;
    const stack = (stacks[name]?.region ?? REGION) === region ? stacks[name] : undefined;
    return { name, ...found(stack, new Refusal('ValidationError', `Stack with id ${StackName} does not exist`)) };
  };
  const topicOf = (arn: string) => found(topics[arn.split(':')[5]], new Refusal('NotFound', 'No topic', 404));
  const entries = (map = {}) => ({ entry: new Repeated(Object.entries(map).map(([key, value]) => ({ key, value }))) });
  const nameIn = (url: string) => url.split('/').at(-1)!;
  return {
    GetCallerIdentity: () => ({ Account: ACCOUNT }),
    DescribeStacks: (input, region) => ({ Stacks: [describeStack(stackOf(input, region))] }),
    GetTemplate: (input, region) => {
      const { template, processed = template } = stackOf(input, region);
      const body = input.TemplateStage === 'Original' ? template : processed;
      return { TemplateBody: (typeof body === 'string' ? body : JSON.stringify(body)).replace(/[^\p{ASCII}]/gu, '?') };
    },
    ListStackResources: (input, region) => page('StackResourceSummaries', resourcesOf(stackOf(input, region)), input),
    ListExports: (input) => {
      const exported = Object.entries(stacks).flatMap(([name, stack]) =>
        Object.entries(stack.exports ?? {}).map(([Name, Value]) => ({ ExportingStackId: stackId(name), Name, Value })),
      );
      return page('Exports', exported, input);
    },
    GetParameter: ({ Name }) => {
      const [name, selector] = Name.split(':');
      const versions = found(ssm[name], new Refusal('ParameterNotFound'));
      const Version = Number(selector ?? versions.length);
      const { value, type = 'String', at = '2026-01-01' } = versions[Version - 1];
      return { Parameter: { Name: name, Type: type, Value: value, Version, LastModifiedDate: Date.parse(at) / 1000 } };
    },
    GetTopicAttributes: ({ TopicArn }) => ({ Attributes: entries(topicOf(TopicArn).attributes) }),
    ListSubscriptionsByTopic: (input) => {
      const subscriptions = (topicOf(input.TopicArn).subscriptions ?? []).map((each, index) => ({
        SubscriptionArn: each.pending ? 'PendingConfirmation' : `${input.TopicArn}:${index}`,
        Protocol: each.protocol,
        Endpoint: each.endpoint,
      }));
      return page('Subscriptions', subscriptions, input);
    },
    GetSubscriptionAttributes: ({ SubscriptionArn: arn }) => ({
      Attributes: entries(topicOf(arn).subscriptions![arn.split(':')[6]].attributes),
    }),
    ListQueues: (input) => {
      const listed = page('QueueUrls', Object.keys(queues).map(queueUrl), input);
      // SQS gives a token only to a caller that sets MaxResults.
      return input.MaxResults ? listed : { QueueUrls: listed.QueueUrls };
    },
    GetQueueAttributes: ({ QueueUrl }) => {
      const attributes = found(queues[nameIn(QueueUrl)], new Refusal('QueueDoesNotExist'));
      return { Attributes: { QueueArn: queueArn(nameIn(QueueUrl)), ApproximateNumberOfMessages: '0', ...attributes } };
    },
    ListQueueTags: ({ QueueUrl }) => ({ Tags: tags[nameIn(QueueUrl)] }),
  };
}

function describeStack(stack: MockStack & { name: string }) {
  // A variable called `exports` would hide the module's own, once this is compiled to CommonJS.
  const { name, status, parent, parameters = {}, exports: outputs = {} } = stack;
  return {
    StackId: stackId(name),
    StackName: name,
    StackStatus: status ?? 'CREATE_COMPLETE',
    CreationTime: DEPLOYED_AT,
    ParentId: parent && stackId(parent),
    RootId: parent && stackId(parent),
    Parameters: Object.entries(parameters).map(([ParameterKey, value]) => {
      const [ParameterValue, ResolvedValue] = [value].flat();
      return { ParameterKey, ParameterValue, ResolvedValue };
    }),
    Outputs: Object.entries(outputs).map(([key, OutputValue]) => ({ OutputKey: key, OutputValue, ExportName: key })),
  };
}

/** The physical name of the resource `Orders` in the stack `shop` is `shop-Orders-X1`. */
function resourcesOf({ name, template, resources }: MockStack & { name: string }) {
  const idOf = { 'AWS::SQS::Queue': queueUrl, 'AWS::SNS::Topic': topicArn };
  const madeUp = Object.entries(typeof template === 'string' ? {} : template.Resources).map(([id, { Type }]) => [
    id,
    [Type, (idOf[Type] ?? String)(`${name}-${id}-X1`)],
  ]);
  return Object.entries<[string, string]>({ ...Object.fromEntries(madeUp), ...resources }).map(
    ([id, [type, physical]]) => ({
      LogicalResourceId: id,
      ResourceType: type,
      PhysicalResourceId: physical,
      ResourceStatus: 'CREATE_COMPLETE',
    }),
  );
}

/** Items that each get their parent's tag, as the entries of a map do. */
class Repeated {
  constructor(readonly items: unknown[]) {}
}

function xml(value: unknown): string {
  if (Array.isArray(value)) return xml({ member: new Repeated(value) });
  if (typeof value !== 'object') return String(value).replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  return Object.entries(value!)
    .filter(([, item]) => item !== undefined)
    .flatMap(([tag, item]) =>
      (item instanceof Repeated ? item.items : [item]).map((each) => `<${tag}>${xml(each)}</${tag}>`),
    )
    .join('');
}
