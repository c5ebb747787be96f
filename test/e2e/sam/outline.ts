import { authorize } from '../../../src/aws/iam/access';
import { isKnown } from '../../../src/aws/unknown';
import { topologyOf } from '../../../src/template';

export const REGION = 'eu-west-1';

/** Where a part is written, and the wording and size of its policy, differ without any effect. */
const INCIDENTAL = ['source', 'sid', 'bytes', 'createdAfter'];
/** What SAM generates is labelled `Worker/Role`. The translation knows it only by its logical ID, `WorkerRole`. */
const LABELS = ['label', 'takesFailuresOf', 'setter'];
const joined = (label) => label.replaceAll('/', '');
const ACTIONS = {
  queue: ['SendMessage', 'ReceiveMessage', 'DeleteMessage', 'GetQueueAttributes', 'ChangeMessageVisibility'].map(
    (name) => `sqs:${name}`,
  ),
  topic: ['sns:Publish'],
};

/** Each part of a template's topology as plain data. A policy is reduced to what it lets happen to messages. */
export function outlineOf(template: object | string) {
  const topology = topologyOf([{ name: 'Shop', template }], { region: REGION });
  const accessOf = (roleArn) =>
    [...topology.all('queue'), ...topology.all('topic')].flatMap((resource) =>
      ACTIONS[resource.kind].flatMap((action) => {
        const access = authorize(topology.caller({ roleArn }), action, topology.guard(resource));
        if (!isKnown(access)) return `may ${action} ${resource.logicalId}`;
        return access === 'allowed' ? `${action} ${resource.logicalId}` : [];
      }),
    );
  const reduced = (part) => {
    if (part.kind === 'role') return { ...part, policy: accessOf(part.arn).sort() };
    if (!part.functionGuard) return part;
    const caller = topology.caller(part.sender, part.producerArn);
    return { ...part, functionGuard: authorize(caller, 'lambda:InvokeFunction', part.functionGuard) };
  };
  const entries = topology.parts.map((part) => {
    const json = JSON.stringify(reduced(part), (name, value) => {
      if (INCIDENTAL.includes(name)) return undefined;
      return LABELS.includes(name) && value ? joined(value) : value;
    });
    return [`${part.kind} ${joined(part.label)}`, JSON.parse(json)];
  });
  return Object.fromEntries(entries);
}
