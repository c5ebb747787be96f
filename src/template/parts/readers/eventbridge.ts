import { silentSourceOf } from './event-origins';
import { failureQueueIn, isRunning, possibleItems, role, route, service } from './route';
import { readPattern } from './topics';
import { Value } from '../../../aws/unknown';
import { Part, Route, RuleTarget, TargetInput } from '../../../topology';
import { busName } from '../../resolve/arns';
import { Catalog, Entry, subpart } from '../catalog';
import { ReadContext, Readers } from '../context';
import { Property } from '../property';

/** The ARN of a schedule's universal target ends with the API call that it makes. */
const UNIVERSAL_TARGET = /:aws-sdk:(sqs:sendMessage|sns:publish)$/;

export const EVENTBRIDGE_READERS: Readers = {
  'AWS::Events::Rule': readRuleTargets,
  'AWS::Events::EventBus': readBusDeadLetters,
  'AWS::Scheduler::Schedule': (entry, context) => [readSchedule(entry, context)],
};

function readBusDeadLetters(entry: Entry): Route[] {
  const arn = failureQueueIn(entry.properties, 'AWS::Events::EventBus');
  const queues = possibleItems(arn, () => subpart(entry, 'OnFailure', 'DeadLetterConfig'));
  return queues.map(({ item, part }) =>
    route(part, 'on-failure', { producerArn: entry.arn, targetArn: item.text(), sender: service('events') }),
  );
}

function readRuleTargets(entry: Entry, { catalog, functionPolicies }: ReadContext): RuleTarget[] {
  const { properties } = entry;
  const targets = possibleItems(properties.at('Targets'), (target) =>
    subpart(entry, target.at('Id').text(), 'Targets'),
  );
  // A rule's only target goes by the rule's own name.
  const labelled = (part: Part): Part => (targets.length === 1 ? { ...part, label: entry.part.label } : part);
  const pattern = readPattern(properties.at('EventPattern'));
  const silentSource = silentSourceOf(entry, pattern, catalog);
  return targets.map(({ item: target, part }) => ({
    ...route(labelled(part), 'rule', {
      producerArn: entry.arn,
      targetArn: catalog.target(target.at('Arn').text(), entry),
      sender: target.at('RoleArn').isSet ? role(target.at('RoleArn')) : service('events'),
      enabled: isRunning(properties.at('State')),
      deadLetterArn: failureQueueIn(target, 'AWS::Events::Rule', 'Targets').optionalText(),
      messageGroupId: target.at('SqsParameters').at('MessageGroupId').optionalText(),
    }),
    functionGuard: target.at('RoleArn').isSet ? undefined : functionPolicies.guardOf(target.at('Arn').text(), entry),
    eventBus: busName(properties.at('EventBusName').text()),
    pattern,
    input: readInput(target),
    silentSource,
  }));
}

function readInput(target: Property): Value<TargetInput | undefined> {
  const constant = target.at('Input');
  if (constant.isSet) return constant.unknown ?? { constant: constant.text() };

  const path = target.at('InputPath');
  if (path.isSet) return path.unknown ?? { path: path.text() };

  const transformer = target.at('InputTransformer');
  const template = transformer.at('InputTemplate').optionalText();
  if (typeof template !== 'string') return template;
  return { template, paths: transformer.at('InputPathsMap').texts() };
}

function readSchedule(entry: Entry, { catalog }: ReadContext): Route {
  const target = entry.properties.at('Target');
  const { targetArn, parameters } = scheduleDestination(target, entry, catalog);
  const schedule = route(entry.part, 'schedule', {
    producerArn: entry.arn,
    targetArn,
    sender: role(target.at('RoleArn')),
    enabled: isRunning(entry.properties.at('State')),
    deadLetterArn: failureQueueIn(target, 'AWS::Scheduler::Schedule', 'Target').optionalText(),
    messageGroupId: parameters.at('MessageGroupId').optionalText(),
  });
  // A universal target's request may give message attributes.
  return UNIVERSAL_TARGET.test(target.at('Arn').text()) ? schedule : { ...schedule, body: target.at('Input').text() };
}

/** Where a schedule sends, and the parameters that it sends with. */
function scheduleDestination(
  target: Property,
  entry: Entry,
  catalog: Catalog,
): { targetArn: string; parameters: Property } {
  const arn = target.at('Arn').text();
  const apiCall = UNIVERSAL_TARGET.exec(arn)?.[1];
  if (!apiCall) return { targetArn: catalog.target(arn, entry), parameters: target.at('SqsParameters') };

  // A universal target's input is the request of its API call.
  const request = target.at('Input').json();
  if (apiCall === 'sns:publish') return { targetArn: request.at('TopicArn').text(), parameters: request };
  return { targetArn: catalog.queueArn(request.at('QueueUrl').text(), entry), parameters: request };
}
