import { Expansion } from './expansion';
import { policyOfTemplate } from './policy-templates';
import { Fields, fieldsOf, functionName, isFields, listOf } from '../values';

/** An IAM policy document that allows actions on one resource. */
export function identityPolicy(actions: readonly string[], resource: unknown): Fields {
  return { Statement: [{ Effect: 'Allow', Action: actions, Resource: resource }] };
}

/** A queue's or topic's policy document that admits a service, on behalf of one resource. */
export function resourcePolicy(service: string, action: string, resource: unknown, sourceArn: unknown): Fields {
  const Principal = service === '*' ? service : { Service: `${service}.amazonaws.com` };
  return {
    Statement: [
      {
        Effect: 'Allow',
        Principal,
        Action: action,
        Resource: resource,
        Condition: { ArnEquals: { 'aws:SourceArn': sourceArn } },
      },
    ],
  };
}

/** The policies of a role that SAM generates. */
export class GeneratedRole {
  private readonly managed: unknown[] = [];
  private readonly inline: unknown[] = [];

  public attach(name: string): void {
    this.managed.push(awsManaged(name));
  }

  public allow(actions: readonly string[], resource: unknown): void {
    this.inline.push({ PolicyDocument: identityPolicy(actions, resource) });
  }

  /** Lets it send to a destination whose `Type` is `SQS` or `SNS`. */
  public allowSending(type: unknown, arn: unknown): void {
    if (type === 'SQS') this.allow(['sqs:SendMessage'], arn);
    if (type === 'SNS') this.allow(['sns:Publish'], arn);
  }

  /** SAM's `Policies`: names and ARNs of managed policies, documents and policy templates. */
  public addPolicies(policies: unknown): void {
    for (const policy of listOf(policies)) {
      this.managed.push(eachBranch(policy, managedPolicy));
      this.inline.push(eachBranch(policy, inlinePolicy));
    }
  }

  public declare(expansion: Expansion, logicalId: string, service: string, boundary?: unknown): void {
    expansion.add(logicalId, 'AWS::IAM::Role', {
      AssumeRolePolicyDocument: {
        Statement: [{ Effect: 'Allow', Action: 'sts:AssumeRole', Principal: { Service: `${service}.amazonaws.com` } }],
      },
      ManagedPolicyArns: this.managed,
      Policies: this.inline,
      PermissionsBoundary: boundary,
    });
  }
}

/** Converts each policy, and keeps the lists and `Fn::If`s around it. */
function eachBranch(policy: unknown, convert: (policy: unknown) => unknown): unknown {
  if (Array.isArray(policy)) return policy.map((item) => eachBranch(item, convert));
  if (functionName(policy) !== 'Fn::If') return convert(policy);
  const [condition, whenTrue, whenFalse] = listOf(fieldsOf(policy)['Fn::If']);
  return { 'Fn::If': [condition, eachBranch(whenTrue, convert), eachBranch(whenFalse, convert)] };
}

/** The ARN, if the entry names a managed policy. An intrinsic function is taken to give one. */
function managedPolicy(policy: unknown): unknown {
  if (typeof policy === 'string') return policy.startsWith('arn:') ? policy : awsManaged(policy);
  return functionName(policy) === undefined ? undefined : policy;
}

function awsManaged(name: string): string {
  return `arn:aws:iam::aws:policy/${name}`;
}

/** The inline policy, if the entry is a document or a policy template that we know. */
function inlinePolicy(policy: unknown): unknown {
  if (!isFields(policy) || functionName(policy) !== undefined) return undefined;
  if (policy.Statement !== undefined) return { PolicyDocument: policy };
  const [name = '', parameters] = Object.entries(policy)[0] ?? [];
  const PolicyDocument = policyOfTemplate(name, parameters);
  return PolicyDocument && { PolicyDocument };
}

/** The properties of a permission by which one topic or rule of a service, such as `sns`, may invoke a function. */
export function invokePermission(service: string, FunctionName: unknown, SourceArn: unknown): Fields {
  return { Action: 'lambda:InvokeFunction', FunctionName, Principal: `${service}.amazonaws.com`, SourceArn };
}
