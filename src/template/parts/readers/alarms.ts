import { readSignal } from './signal';
import { Unknown } from '../../../aws/unknown';
import { Alarm, CompositeAlarm, MetricAlarm } from '../../../topology';
import { Entry } from '../catalog';
import { ReadContext, Readers } from '../context';

export const ALARM_READERS: Readers = {
  'AWS::CloudWatch::Alarm': (entry, context) => [readMetricAlarm(entry, context)],
  'AWS::CloudWatch::CompositeAlarm': (entry, context) => [readCompositeAlarm(entry, context)],
};

/** What metric alarms and composite alarms have in common. */
function readAlarm(entry: Entry, { mentions, switches }: ReadContext): Omit<Alarm, 'kind'> {
  const { properties } = entry;
  return {
    ...mentions.resourceOf(entry),
    description: properties.at('AlarmDescription').text() || undefined,
    actionsEnabled: properties.at('ActionsEnabled').boolean(true),
    alarmActions: properties.at('AlarmActions').itemTexts(),
    switchedOff: switches.actionsOf(entry),
    okActions: properties.at('OKActions').itemTexts(),
    insufficientDataActions: properties.at('InsufficientDataActions').itemTexts(),
  };
}

function readMetricAlarm(entry: Entry, context: ReadContext): MetricAlarm {
  const { properties } = entry;
  const evaluationPeriods = properties.at('EvaluationPeriods').number(missing('EvaluationPeriods'));
  return {
    ...readAlarm(entry, context),
    kind: 'alarm',
    signal: readSignal(properties, missing('Period')),
    comparison: properties.at('ComparisonOperator').word(undefined) ?? missing('ComparisonOperator'),
    threshold: properties.at('Threshold').number(new Unknown({ kind: 'no-fixed-threshold' })),
    evaluationPeriods,
    datapointsToAlarm: properties.at('DatapointsToAlarm').number(evaluationPeriods),
    treatMissingData: properties.at('TreatMissingData').word('missing'),
  };
}

function readCompositeAlarm(entry: Entry, context: ReadContext): CompositeAlarm {
  const rule = entry.properties.at('AlarmRule').optionalText() ?? missing('AlarmRule');
  const hasSuppressor = entry.properties.at('ActionsSuppressor').isSet;
  return { ...readAlarm(entry, context), kind: 'composite-alarm', rule, hasSuppressor };
}

function missing(property: string): Unknown {
  return new Unknown({ kind: 'alarm-lacks', property });
}
