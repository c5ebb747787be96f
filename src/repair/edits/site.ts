/** Finds where a template writes the parts of its topology. */
import { PartName } from '../../fixes';
import { CheckOptions } from '../../rules';
import { KeyPath } from '../../template/files/document';
import { Fields, fieldsOf, textOf } from '../../template/values';
import { AnyPart, PartOf, Topology } from '../../topology';
import { oncePerTopology } from '../../topology/derived';
import { ObjectivesOf } from '../../topology/objectives';
import { Draft } from '../draft';
import { Blocked } from '../obstacle';

/** An e-mail address, or the ARN of a topic. */
export type AlertTarget = { readonly email: string } | { readonly topicArn: string };

/** What an edit works with. */
export interface Site {
  /** Of the templates as they were when the findings were made. */
  readonly topology: Topology;
  readonly objectivesOf: ObjectivesOf;
  readonly severities?: CheckOptions['severities'];
  readonly alertsTo?: AlertTarget;
  /** Throws `Blocked` for a file that must not be edited. */
  draftOf(file: string): Draft;
}

/** A part, in the draft of its template. */
export interface Located<P extends AnyPart = AnyPart> {
  readonly part: P;
  readonly draft: Draft;
  /** The key under `Resources` that it comes from, which for a part that SAM generates is not its own logical ID. */
  readonly owner: string;
  readonly condition?: string;
}

/** The types whose properties are those of one part. */
const OWN_TYPES: Readonly<Partial<Record<AnyPart['kind'], readonly string[]>>> = {
  queue: ['AWS::SQS::Queue'],
  topic: ['AWS::SNS::Topic'],
  route: ['AWS::SNS::Subscription'],
  function: ['AWS::Lambda::Function', 'AWS::Serverless::Function'],
  mapping: ['AWS::Lambda::EventSourceMapping'],
  pipe: ['AWS::Pipes::Pipe'],
  policy: [
    'AWS::SQS::QueuePolicy',
    'AWS::SQS::QueueInlinePolicy',
    'AWS::SNS::TopicPolicy',
    'AWS::SNS::TopicInlinePolicy',
  ],
  role: ['AWS::IAM::Role'],
  key: ['AWS::KMS::Key', 'AWS::KMS::ReplicaKey'],
  alarm: ['AWS::CloudWatch::Alarm'],
  'composite-alarm': ['AWS::CloudWatch::CompositeAlarm'],
};

const partsById = oncePerTopology((topology) => new Map(topology.parts.map((part) => [part.id, part])));

export function hasPart(topology: Topology, { id }: PartName): boolean {
  return partsById(topology).has(id);
}

export function locate<K extends AnyPart['kind'] = AnyPart['kind']>(site: Site, name: PartName): Located<PartOf<K>> {
  const part = partsById(site.topology).get(name.id) as PartOf<K> | undefined;
  if (!part) throw new Blocked('needs-decision');
  const draft = site.draftOf(part.source.file);
  const owner = part.source.secretLogicalId?.reveal() ?? part.source.logicalId;
  const { Type, Condition } = draft.resource(owner);
  // What a loop makes has no entry of its own.
  if (typeof Type !== 'string') throw notWritten(part);
  return { part, draft, owner, condition: Condition === undefined ? undefined : textOf(Condition) };
}

/** Whether the part is a resource of the template, as opposed to a piece of one or what SAM makes from one. */
export function isWrittenOut({ part, draft, owner }: Located): boolean {
  return OWN_TYPES[part.kind]?.includes(textOf(draft.resource(owner).Type)) ?? false;
}

/** For a part that is to be referred to. cfn-lint rejects a reference to most of what SAM generates. */
export function locateWritten<K extends AnyPart['kind']>(site: Site, name: PartName): Located<PartOf<K>> {
  const located = locate<K>(site, name);
  if (!isWrittenOut(located)) throw notWritten(name);
  return located;
}

/** The path of the part's properties. Those of a SAM function's mapping are in its event. */
export function propertiesPathOf(located: Located): KeyPath {
  const { part, draft, owner } = located;
  const path = ['Resources', owner, 'Properties'];
  if (isWrittenOut(located)) return path;
  const event = [...path, 'Events', part.logicalId.slice(owner.length)];
  if (part.kind === 'mapping' && draft.get([...event, 'Type']) === 'SQS') return [...event, 'Properties'];
  throw notWritten(part);
}

export function propertiesOf(located: Located): Fields {
  return fieldsOf(located.draft.get(propertiesPathOf(located)));
}

export function notWritten({ label }: PartName): Blocked {
  return new Blocked({ kind: 'not-written', label });
}
