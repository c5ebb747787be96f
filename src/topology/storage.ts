import { Policy } from '../aws/iam/policy';
import { JsonObject } from '../common/json';
import { Secret } from '../common/secret';

/** A table, bucket, parameter or secret. Only a handler's code uses one, so no rule or drill reads it. */
export interface StoredResource {
  readonly arn: string;
  readonly name: string;
  readonly label: string;
  readonly logicalId: string;
  /** Its resource policy. */
  readonly policy: Policy;
  /** The ARN of the KMS key that encrypts it, unless AWS manages that key. */
  readonly keyArn?: string;
}

export interface Table extends StoredResource {
  /** The input of a `CreateTable` that gives it its keys and indexes. */
  readonly definition: JsonObject;
  readonly timeToLiveAttribute?: string;
  /** A mapping or a pipe reads its stream. */
  readonly streamIsRead: boolean;
}

export interface Bucket extends StoredResource {
  readonly isVersioned: boolean;
  readonly sendsToEventBridge: boolean;
}

export interface DeclaredParameter extends StoredResource {
  readonly type: string;
  /** It may hold placeholders. */
  readonly value: Secret;
}

export interface DeclaredSecret extends StoredResource {
  /** It may hold placeholders. */
  readonly value?: Secret;
  /** Its `GenerateSecretString`. */
  readonly recipe?: JsonObject;
}

/** A value that CloudFormation fetches from SSM or Secrets Manager as it deploys a stack. */
export interface DynamicReference {
  readonly stack: string;
  /** What stands for the value in the topology's texts. */
  readonly placeholder: string;
  /** What stands between `{{resolve:` and `}}`, such as `ssm:/shop/url`. */
  readonly target: string;
}

/** What the templates and the settings file give handlers to call, besides queues and topics. */
export interface Storage {
  readonly tables: readonly Table[];
  readonly buckets: readonly Bucket[];
  readonly parameters: readonly DeclaredParameter[];
  readonly secrets: readonly DeclaredSecret[];
  /** The resource policy of each function or alias that has one, by its ARN. */
  readonly functionPolicies: ReadonlyMap<string, Policy>;
  readonly references: readonly DynamicReference[];
  /** These two are from the settings file, by the names that it uses. */
  readonly givenParameters: ReadonlyMap<string, Secret>;
  readonly givenSecrets: ReadonlyMap<string, Secret>;
}

export const NO_STORAGE: Storage = {
  tables: [],
  buckets: [],
  parameters: [],
  secrets: [],
  functionPolicies: new Map(),
  references: [],
  givenParameters: new Map(),
  givenSecrets: new Map(),
};
