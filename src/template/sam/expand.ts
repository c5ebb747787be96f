import { expandConnector } from './connectors';
import { Expansion, pick, writtenProperties } from './expansion';
import { getArn, ref } from './expressions';
import { expandFunction, expandStateMachine } from './function';
import { Declaration } from '../resolve/declaration';
import { Stack } from '../resolve/stack';
import { Fields, fieldsOf, functionName, isFields, listOf, mapValues, own, textOf } from '../values';

const SERVERLESS = 'AWS::Serverless::';

type Expander = (expansion: Expansion, properties: Fields, stack: Stack) => void;

/** For a type that is one plain resource under another name. */
function renamed(type: string, convert: (properties: Fields) => Fields): Expander {
  return (expansion, properties) => expansion.add(expansion.owner.logicalId, type, convert(properties));
}

const EXPANDERS: Readonly<Record<string, Expander>> = {
  Function: expandFunction,
  StateMachine: expandStateMachine,
  Application: renamed('AWS::CloudFormation::Stack', ({ Location, Parameters }) => ({
    TemplateURL: Location,
    Parameters,
  })),
  Api: renamed('AWS::ApiGateway::RestApi', ({ DefinitionBody }) => ({ Body: DefinitionBody })),
  HttpApi: renamed('AWS::ApiGatewayV2::Api', ({ DefinitionBody }) => ({ Body: DefinitionBody })),
  SimpleTable: renamed('AWS::DynamoDB::Table', simpleTable),
};

/** DynamoDB's letter for each type that a `SimpleTable`'s key may have. */
const KEY_TYPES: Readonly<Record<string, string>> = { String: 'S', Number: 'N', Binary: 'B' };

function simpleTable(properties: Fields): Fields {
  const { Name: AttributeName = 'id', Type = 'String' } = fieldsOf(properties.PrimaryKey);
  return {
    ...pick(properties, ['TableName', 'SSESpecification']),
    AttributeDefinitions: [{ AttributeName, AttributeType: own(KEY_TYPES, textOf(Type)) }],
    KeySchema: [{ AttributeName, KeyType: 'HASH' }],
  };
}

/** Does what the SAM transform does, as far as it bears on messages, with the logical IDs that SAM gives. */
export function expandSam(written: readonly Declaration[], stack: Stack): readonly Declaration[] {
  if (!written.some(({ type, body }) => type.startsWith(SERVERLESS) || body.Connectors !== undefined)) return written;
  const expanded = written.flatMap((declaration) => expandResource(declaration, stack));
  const plain = new Map(expanded.map((declaration) => [declaration.logicalId, declaration]));
  for (const declaration of written) addBucketEvents(declaration, plain);
  return [...plain.values(), ...written.flatMap((declaration) => connectorsOf(declaration, plain))];
}

function expandResource(declaration: Declaration, stack: Stack): Declaration[] {
  const kind = declaration.type.startsWith(SERVERLESS) ? declaration.type.slice(SERVERLESS.length) : '';
  const expand = own(EXPANDERS, kind);
  if (!expand) return [declaration];
  const expansion = new Expansion(declaration);
  const globals = globalsFor(declaration, fieldsOf(stack.section('Globals')[kind]));
  const properties = fieldsOf(merge(globals, writtenProperties(declaration)));
  expand(expansion, properties, stack);
  return expansion.declarations;
}

/** The globals that the resource does not opt out of. */
function globalsFor({ body: { IgnoreGlobals } }: Declaration, globals: Fields): Fields {
  if (IgnoreGlobals === '*') return {};
  const ignored = listOf(IgnoreGlobals);
  return mapValues(globals, (value, name) => (ignored.includes(name) ? undefined : value));
}

/** Merges as SAM merges `Globals` with a resource: maps key by key, lists end to end, and otherwise `override` wins. */
function merge(base: unknown, override: unknown): unknown {
  if (Array.isArray(base) && Array.isArray(override)) return [...base, ...override];
  if (!isPlainMap(base) || !isPlainMap(override)) return override ?? base;
  return { ...base, ...mapValues(override, (value, name) => merge(own(base, name), value)) };
}

function isPlainMap(value: unknown): value is Fields {
  return isFields(value) && functionName(value) === undefined;
}

/** An `S3` event is written into the bucket that it names. */
function addBucketEvents(declaration: Declaration, plain: Map<string, Declaration>): void {
  if (declaration.type !== `${SERVERLESS}Function`) return;
  const alias = plain.get(declaration.logicalId)?.aliases?.get('Alias');
  for (const { Type, Properties } of Object.values(fieldsOf(writtenProperties(declaration).Events)).map(fieldsOf)) {
    const bucket = plain.get(textOf(fieldsOf(fieldsOf(Properties).Bucket).Ref));
    if (Type !== 'S3' || !bucket) continue;
    const { Events, Filter } = fieldsOf(Properties);
    const Function = alias ? ref(alias) : getArn(declaration.logicalId);
    const LambdaConfigurations = listOf(Events).map((Event) => ifCreated(declaration, { Function, Event, Filter }));
    const added = { NotificationConfiguration: { LambdaConfigurations } };
    plain.set(bucket.logicalId, {
      ...bucket,
      body: { ...bucket.body, Properties: merge(added, writtenProperties(bucket)) },
    });
  }
}

/** The value, under the resource's condition if it has one. */
function ifCreated({ body: { Condition } }: Declaration, value: Fields): Fields {
  return Condition === undefined ? value : { 'Fn::If': [Condition, value, ref('AWS::NoValue')] };
}

/** The policies of a connector resource, and of the connectors that are embedded in any other resource. */
function connectorsOf(declaration: Declaration, plain: ReadonlyMap<string, Declaration>): Declaration[] {
  const { logicalId, type, body } = declaration;
  const expansion = new Expansion(declaration);
  if (type === `${SERVERLESS}Connector`) expandConnector(expansion, logicalId, writtenProperties(declaration), plain);
  for (const [name, written] of Object.entries(fieldsOf(body.Connectors))) {
    const connector = { ...declaration, body: { ...pick(body, ['Metadata']), ...fieldsOf(written) } };
    const properties = writtenProperties(connector);
    const Source = { ...fieldsOf(properties.SourceReference), Id: logicalId };
    const embedded = new Expansion(connector, expansion.declarations, ['Connectors', name]);
    expandConnector(embedded, logicalId + name, { ...properties, Source }, plain);
  }
  return expansion.declarations;
}
