import { isDeepStrictEqual } from 'node:util';
import { Change } from './change';
import { Pair } from './match';
import { Pairing } from './pairing';
import { isKnown } from '../aws/unknown';
import { CLOUDFORMATION, dialectOf } from '../fixes';
import { RuleTarget, Subscription, Topology } from '../topology';

const ACCEPT_BOTH = 'First deploy a consumer that reads both shapes, and keep it until the old messages are gone.';

/** The routes that begin to deliver bodies of another shape, which the consumer has to parse. */
export function bodyChanges(pairing: Pairing): Change[] {
  return pairing.pairs(pairing.before.all('route')).flatMap(({ before, after }) => {
    if (pairing.before.labelOf(before.targetArn) !== pairing.after.labelOf(after.targetArn)) return [];
    if (before.via === 'subscription' && after.via === 'subscription') {
      return envelopeChange({ before, after }, pairing.after);
    }
    return before.via === 'rule' && after.via === 'rule' ? inputChange({ before, after }, pairing.after) : [];
  });
}

function envelopeChange({ before, after }: Pair<Subscription>, topology: Topology): Change[] {
  if (!isKnown(before.rawDelivery) || !isKnown(after.rawDelivery) || before.rawDelivery === after.rawDelivery) {
    return [];
  }
  const subject = CLOUDFORMATION.nameOf('subscription.rawDelivery');
  const shownName = dialectOf(after).nameOf('subscription.rawDelivery');
  const [from, to] = after.rawDelivery ? ['off', 'on'] : ['on', 'off'];
  const shape = after.rawDelivery
    ? "the published message itself, no longer inside SNS's JSON envelope"
    : "SNS's JSON envelope, with the published message and its attributes inside";
  const isQueue = after.protocol === 'sqs';
  const consequence = isQueue
    ? 'Messages that already wait keep the old shape, so a consumer that reads only one shape fails on the other.'
    : 'A receiver that expects the old shape fails on it.';
  const body = `Each body that reaches ${topology.labelOf(after.targetArn)} becomes ${shape}.`;
  return [
    {
      kind: 'setting',
      effect: isQueue ? 'unsafe' : 'worse',
      impact: 'broken',
      part: after,
      subject,
      properties: [subject],
      message: `${shownName} of ${after.label}: ${from} → ${to}. ${body} ${consequence}`,
      fix: ACCEPT_BOTH,
      before: from,
      after: to,
    },
  ];
}

/** An edit within a constant or a template may well keep the shape, so only a change of method or path counts. */
function inputChange({ before, after }: Pair<RuleTarget>, topology: Topology): Change[] {
  const queue = topology.find('queue', after.targetArn);
  if (!queue || !isKnown(before.input) || !isKnown(after.input)) return [];
  const [from, to] = [before.input, after.input].map((input = { path: '$' }) =>
    'path' in input ? input.path : Object.keys(input),
  );
  if (isDeepStrictEqual(from, to)) return [];
  const message =
    `${after.label} sends ${queue.label} bodies of another shape, as its input changes. ` +
    'Messages that already wait keep the old shape.';
  return [{ kind: 'setting', effect: 'worse', impact: 'broken', part: after, message, fix: ACCEPT_BOTH }];
}
