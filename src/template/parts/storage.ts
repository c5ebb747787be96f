import { Catalog, Entry } from './catalog';
import { ReadContext } from './context';
import { readPolicyDocument } from './policy-document';
import { Property } from './property';
import { sendsToEventBridge } from './readers/event-origins';
import { placeholder } from '../../aws/unknown';
import { JsonObject } from '../../common/json';
import { Secret } from '../../common/secret';
import {
  Bucket,
  DeclaredParameter,
  DeclaredSecret,
  DynamicReference,
  NO_STORAGE,
  Storage,
  StoredResource,
  Table,
} from '../../topology/storage';
import { Stack } from '../resolve/stack';
import { finalText } from '../resolve/stand-ins';

/** Reads what only handlers use. This runs when one first calls for it, so a check pays nothing. */
export function readStorage({ catalog, functionPolicies }: ReadContext): Storage {
  const tables = catalog.ofType('AWS::DynamoDB::Table', 'AWS::DynamoDB::GlobalTable');
  return {
    ...NO_STORAGE,
    tables: tables.map((entry) => readTable(entry, catalog)),
    buckets: catalog.ofType('AWS::S3::Bucket').map((entry) => readBucket(entry, catalog)),
    parameters: catalog.ofType('AWS::SSM::Parameter').map((entry) => readParameter(entry, catalog)),
    secrets: catalog.ofType('AWS::SecretsManager::Secret').map((entry) => readSecret(entry, catalog)),
    functionPolicies: functionPolicies.byArn,
    references: readReferences(catalog),
  };
}

function storedResource(entry: Entry, catalog: Catalog, policies: Property[], key?: Property): StoredResource {
  const keyId = key?.text() ?? '';
  const isCustomerKey = keyId !== '' && !/(^|:)alias\/aws\//.test(keyId);
  return {
    arn: entry.arn,
    name: entry.name,
    label: entry.part.label,
    logicalId: entry.part.logicalId,
    policy: policies.filter(({ isSet }) => isSet).flatMap(readPolicyDocument),
    keyArn: isCustomerKey ? catalog.keyArn(keyId, entry) : undefined,
  };
}

/** The properties of each resource of a type that names this one in `property`. */
function attachedTo({ name, arn }: Entry, type: string, property: string, catalog: Catalog): Property[] {
  const all = catalog.ofType(type).map(({ properties }) => properties);
  return all.filter((properties) => [name, arn].includes(properties.at(property).text()));
}

function readTable(entry: Entry, catalog: Catalog): Table {
  const { properties, environment, arn } = entry;
  // A global table has its policy and its key on each replica.
  const replicas = properties.at('Replicas').items();
  const local = replicas.find((each) => each.at('Region').text() === environment.region) ?? replicas[0] ?? properties;
  const policy = local.at('ResourcePolicy').at('PolicyDocument');
  const timeToLive = properties.at('TimeToLiveSpecification');
  const expires = timeToLive.at('Enabled').boolean(false) === true;
  const sources = catalog
    .ofType('AWS::Lambda::EventSourceMapping', 'AWS::Pipes::Pipe')
    .map((reader) => reader.properties.at('EventSourceArn').text() || reader.properties.at('Source').text());
  return {
    ...storedResource(entry, catalog, [policy], local.at('SSESpecification').at('KMSMasterKeyId')),
    definition: {
      TableName: entry.name,
      BillingMode: 'PAY_PER_REQUEST',
      AttributeDefinitions: properties.at('AttributeDefinitions').value,
      KeySchema: properties.at('KeySchema').value,
      GlobalSecondaryIndexes: readIndexes(properties.at('GlobalSecondaryIndexes')),
      LocalSecondaryIndexes: readIndexes(properties.at('LocalSecondaryIndexes')),
    },
    timeToLiveAttribute: expires ? timeToLive.at('AttributeName').text() : undefined,
    streamIsRead: sources.some((source) => source.startsWith(`${arn}/stream/`)),
  };
}

/** An index that depends on an unresolved condition is taken to exist. */
function readIndexes(list: Property): JsonObject[] | undefined {
  const possible = list.alternatives()[0]?.items() ?? [];
  const indexes = possible
    .flatMap((index) => index.alternatives().slice(0, 1))
    .map((index) => ({
      IndexName: index.at('IndexName').text(),
      KeySchema: index.at('KeySchema').value,
      Projection: index.at('Projection').value,
    }));
  return indexes.length > 0 ? indexes : undefined;
}

function readBucket(entry: Entry, catalog: Catalog): Bucket {
  const { properties } = entry;
  const policies = attachedTo(entry, 'AWS::S3::BucketPolicy', 'Bucket', catalog);
  const notifiers = attachedTo(entry, 'Custom::S3BucketNotifications', 'BucketName', catalog);
  const [encryption] = properties.at('BucketEncryption').at('ServerSideEncryptionConfiguration').items();
  const key = encryption?.at('ServerSideEncryptionByDefault').at('KMSMasterKeyID');
  const documents = policies.map((policy) => policy.at('PolicyDocument'));
  return {
    ...storedResource(entry, catalog, documents, key),
    isVersioned: properties.at('VersioningConfiguration').at('Status').text() === 'Enabled',
    sendsToEventBridge: [properties, ...notifiers].some((each) => sendsToEventBridge({ properties: each })),
  };
}

function readParameter(entry: Entry, catalog: Catalog): DeclaredParameter {
  const { properties } = entry;
  return {
    ...storedResource(entry, catalog, []),
    type: properties.at('Type').text() || 'String',
    value: new Secret(properties.at('Value').text()),
  };
}

function readSecret(entry: Entry, catalog: Catalog): DeclaredSecret {
  const { properties } = entry;
  const policies = attachedTo(entry, 'AWS::SecretsManager::ResourcePolicy', 'SecretId', catalog);
  const documents = policies.map((policy) => policy.at('ResourcePolicy'));
  const value = properties.at('SecretString');
  const recipe = properties.at('GenerateSecretString');
  return {
    ...storedResource(entry, catalog, documents, properties.at('KmsKeyId')),
    value: value.isSet ? new Secret(value.text()) : undefined,
    recipe: recipe.isSet ? recipe.texts() : undefined,
  };
}

function readReferences(catalog: Catalog): DynamicReference[] {
  const accounts = new Map<Stack, string>(catalog.entries.map((each) => [each.stack, each.environment.account]));
  return [...accounts].flatMap(([stack, account]) =>
    [...stack.fetchedValues.values()].map(({ label, target }) => ({
      stack: stack.name,
      placeholder: placeholder(label),
      target: finalText(target, account, true),
    })),
  );
}
