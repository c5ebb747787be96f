import { button, Child, element, setText } from '../../../pages/browser/dom';
import { GraphNode } from '../../../pages/graph/graph';
import { storyLink } from '../address';
import { post } from '../api';
import { codeInput, field, form, jsonIn, textInput } from '../controls/inputs';
import { Outcome } from '../controls/outcome';
import { LiveView } from '../live';

const SAMPLE_BODY = '{"id": "order-1"}';
const BUS_PREFIX = /^.*:event-bus\//;

/** By ARN. A form is made once, so that what was typed in it is still there after a look at something else. */
const forms = new Map<string, LiveView>();

export function messageForm(target: GraphNode, kind: 'queue' | 'topic'): LiveView {
  if (!forms.has(target.arn)) forms.set(target.arn, newMessageForm(target, kind));
  return forms.get(target.arn)!;
}

export function eventForm(bus: GraphNode): LiveView {
  if (!forms.has(bus.arn)) forms.set(bus.arn, newEventForm(bus));
  return forms.get(bus.arn)!;
}

function newMessageForm(target: GraphNode, kind: 'queue' | 'topic'): LiveView {
  const isFifo = target.arn.endsWith('.fifo');
  const outcome = new Outcome();
  const body = codeInput(SAMPLE_BODY, 3);
  const attributes = codeInput('', 2, '{"tier": "gold"}');
  const groupId = textInput(isFifo ? 'group-1' : '');
  const deduplicationId = textInput('', 'A new one each time');
  const delay = element('input', { type: 'number', min: '0', max: '900' });
  const subject = textInput();
  const perMinute = element('input', { type: 'number', min: '1', value: '6', 'aria-label': 'Messages a minute' });
  let isRepeating = false;

  const message = (): object => ({
    [kind]: target.arn,
    body: body.value,
    attributes: jsonIn(attributes, 'Attributes'),
    groupId: groupId.value || undefined,
  });
  const sendOne = (): Promise<Child> =>
    sent(kind === 'queue' ? 'send' : 'publish', {
      ...message(),
      deduplicationId: isFifo ? deduplicationId.value || `console-${Math.random().toString(36).slice(2)}` : undefined,
      delay: delay.value ? Number(delay.value) : undefined,
      subject: subject.value || undefined,
    });
  const switchTraffic = async (): Promise<void> => {
    const fields = isRepeating ? { [kind]: target.arn, perMinute: 0 } : { ...message(), perMinute: +perMinute.value };
    await post('traffic', fields);
  };
  const repeat = button('Repeat', () => void outcome.run(switchTraffic));

  const options = [
    field('Attributes, as JSON', attributes),
    isFifo ? field('Deduplication ID', deduplicationId) : field('Group ID', groupId),
    kind === 'topic' ? field('Subject', subject) : !isFifo && field('Delay in seconds', delay),
  ];
  const root = form(
    () => void outcome.run(sendOne),
    field('Body', body),
    isFifo && field('Group ID', groupId),
    element('details', {}, element('summary', {}, 'More options'), element('div', 'stack', options)),
    element(
      'div',
      'buttons',
      submitButton(kind === 'queue' ? 'Send' : 'Publish'),
      element('span', 'repeat', repeat, perMinute, 'a minute'),
    ),
    outcome.root,
  );
  return {
    root,
    update(now) {
      const traffic = now.trafficTo(target);
      isRepeating = perMinute.readOnly = traffic !== undefined;
      if (traffic) perMinute.value = `${traffic.perMinute}`;
      setText(repeat, traffic ? 'Stop' : 'Repeat');
    },
  };
}

function newEventForm(bus: GraphNode): LiveView {
  const outcome = new Outcome();
  const source = textInput('', 'shop.orders');
  const detailType = textInput('', 'Order placed');
  const detail = codeInput(SAMPLE_BODY, 3);
  const put = (): Promise<Child> =>
    sent('put-event', {
      bus: bus.arn.replace(BUS_PREFIX, ''),
      source: source.value,
      detailType: detailType.value,
      detail: jsonIn(detail, 'Detail'),
    });
  const root = form(
    () => void outcome.run(put),
    field('Source', source),
    field('Detail type', detailType),
    field('Detail', detail),
    element('div', 'buttons', submitButton('Put event')),
    outcome.root,
  );
  return { root, update: () => {} };
}

async function sent(call: string, fields: object): Promise<Child> {
  const { id } = await post<{ id: string }>(call, fields);
  return ['Sent. ', storyLink(id, 'Follow the message')];
}

function submitButton(text: string): HTMLElement {
  return element('button', { type: 'submit', class: 'primary' }, text);
}
