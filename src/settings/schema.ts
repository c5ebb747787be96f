/** What a settings file may hold. The package ships this as `schema.json`, and errors quote its descriptions. */
import type { Schema } from '@cfworker/json-schema';
import { REGION_PATTERN } from '../common/option-rules';
import { RULES } from '../rules';
import { SEVERITIES } from '../topology/severity';

const NUMBER = '\\d+(\\.\\d+)?';
const UNIT = '(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?)';
const TIME = `(${NUMBER} ?${UNIT} ?)+`;
const YES_OR_NO = '^([Tt]rue|TRUE|[Yy]es|YES|[Oo]n|ON|[Ff]alse|FALSE|[Nn]o|NO|[Oo]ff|OFF)$';

const TEXT: Schema = { type: 'string', minLength: 1 };

function yesOrNo(description: string): Schema {
  return { description, type: ['boolean', 'string'], pattern: YES_OR_NO, examples: [true] };
}

function oneOrMore(description: string, example: string): Schema {
  const one = { ...TEXT, description, examples: [example] };
  return { ...one, type: ['array', 'string', 'null'], items: one };
}

function allOrNamed(description: string, example: string): Schema {
  const one = { ...TEXT, description, examples: [example] };
  return { ...yesOrNo(description), type: ['boolean', 'string', 'array'], items: one, examples: [true, [example]] };
}

/** A section may be empty, as it is when all of its lines are commented out. */
function section(description: string, properties: Record<string, Schema>): Schema {
  return { description, type: ['object', 'null'], properties, additionalProperties: false };
}

const TIMES: Record<string, Schema> = {
  pageWithin: {
    description:
      'How soon someone must be paged after a consumer stops or a message is parked: a time with its unit, ' +
      'from 1 minute to 14 days. Once it is set, a miss is an error.',
    type: 'string',
    pattern: `^${TIME}$`,
    examples: ['30m', '2h'],
  },
  rideOut: {
    description:
      'How long a dependency may fail without a message being parked: a time with its unit, of at most 14 days. ' +
      'Once it is set, a miss is an error.',
    type: ['string', 'number'],
    maximum: 0,
    minimum: 0,
    pattern: `^(0|${TIME})$`,
    examples: ['15m', '1h'],
  },
  processingTime: {
    description: 'How long a consumer spends on one message: a number of seconds above 0, or a time with its unit.',
    type: ['number', 'string'],
    exclusiveMinimum: 0,
    pattern: `^(${NUMBER}|${TIME})$`,
    examples: [0.5, '2m'],
  },
};

const SAMPLES: Record<string, Schema> = {
  samples: oneOrMore(
    'Bodies that its handler can process, for drill --handlers. Each is text, so put JSON in single quotes. ' +
      '{{n}} becomes a new number each time.',
    '{"orderId": {{n}}}',
  ),
  samplesFile: { ...TEXT, description: 'A file of such bodies, or one from dlq export.', examples: ['orders.jsonl'] },
  poison: {
    ...TEXT,
    description: 'A body that its handler cannot process. Put JSON in single quotes.',
    examples: ['{}'],
  },
};

const PARAMETER_FILE: Schema = {
  description: 'The path of a file of parameters, or a map with file and any of environment and templates.',
  type: ['string', 'object'],
  minLength: 1,
  properties: {
    file: { ...TEXT, description: 'The path of the file.', examples: ['samconfig.toml'] },
    environment: { ...TEXT, description: "The environment to read from SAM's configuration.", default: 'default' },
    templates: oneOrMore('The templates that it is for, as files, folders or globs. By default, all.', 'orders'),
  },
  required: ['file'],
  additionalProperties: false,
  examples: ['parameters/production.json'],
};

const SCALAR: Schema = { type: ['string', 'number', 'boolean'] };

const HANDLER: Schema = {
  ...section('A map with any of command, directory and environment.', {
    command: {
      ...oneOrMore('What starts it: a line for the shell, or a list of a program and its arguments.', 'go run .'),
      items: SCALAR,
    },
    directory: { ...TEXT, description: 'Where the command runs. By default, the folder of this file.' },
    environment: {
      description: "A map of environment variables. They win over the template's.",
      type: ['object', 'null'],
      additionalProperties: { ...SCALAR, description: "The value of the variable. Write '' for an empty one." },
      examples: [{ LOG_LEVEL: 'debug' }],
    },
  }),
  examples: [{ command: 'go run .' }],
};

const SEVERITY_OF_EACH_RULE = Object.fromEntries(
  RULES.map(({ id, summary, severity }): [string, Schema] => [
    id,
    { description: `${summary}. By default at most ${severity}.`, enum: [...SEVERITIES, 'off', false] },
  ]),
);

export const SETTINGS_SCHEMA: Schema = {
  $schema: 'http://json-schema.org/draft-07/schema#',
  title: 'cdk-safe-queues.yaml',
  ...section('The settings of a project. Paths are relative to this file, and flags win over it.', {
    $schema: { ...TEXT, description: 'Where an editor finds this schema.' },
    paths: oneOrMore('The templates, folders, cloud assemblies or globs to read when a command names none.', 'infra'),
    exclude: oneOrMore('Globs of the files and folders to pass over.', '**/fixtures'),
    region: {
      description: 'The Region of the stacks that name none.',
      type: 'string',
      pattern: REGION_PATTERN.source,
      examples: ['eu-west-1'],
    },
    parameters: {
      description: 'A map of values for template parameters, by name. They win over those in parameterFiles.',
      type: ['object', 'null'],
      additionalProperties: {
        description: "The value of the parameter: text, a number or a list. Write '' for an empty one.",
        type: ['string', 'number', 'boolean', 'array'],
        items: SCALAR,
      },
      examples: [{ Environment: 'production' }],
    },
    parameterFiles: {
      ...PARAMETER_FILE,
      description: "CloudFormation's parameter files, or samconfig.toml. A later file wins over an earlier one.",
      type: ['array', 'string', 'object', 'null'],
      items: PARAMETER_FILE,
    },
    rules: {
      ...section('A map that gives every finding of a rule one severity, or turns it off.', SEVERITY_OF_EACH_RULE),
      examples: [{ 'queue-not-retained': 'off' }],
    },
    baseline: { ...TEXT, description: 'A file from check --write-baseline, whose findings are set aside.' },
    failOn: {
      description: 'The least severity of a finding or a failed drill that fails a run.',
      enum: [...SEVERITIES, 'never'],
      default: 'error',
    },
    failOnNotChecked: yesOrNo('Whether a run fails when anything could not be checked.'),
    ...TIMES,
    queues: {
      description: 'A map of settings for single queues, each by its logical ID, construct path or name.',
      type: ['object', 'null'],
      additionalProperties: {
        ...section('A map of times and sample messages for this queue. Its times win over those for all.', {
          ...TIMES,
          ...SAMPLES,
        }),
        examples: [{ pageWithin: '15m' }],
      },
      examples: [{ Orders: { pageWithin: '15m' } }],
    },
    ssmParameters: {
      description: 'A map of the SSM parameters that handlers read, by name. They win over those of the templates.',
      type: ['object', 'null'],
      examples: [{ '/shop/api-url': 'http://127.0.0.1:3000' }],
    },
    secrets: {
      description: 'A map of made-up secrets for handlers, by name, ARN or logical ID. A map as a value becomes JSON.',
      type: ['object', 'null'],
      examples: [{ 'shop/api-key': 'not-a-real-key' }],
    },
    handlers: {
      description: 'A map of how to run single functions or container workers, each by its logical ID, path or name.',
      type: ['object', 'null'],
      additionalProperties: HANDLER,
      examples: [{ Billing: { command: 'go run .', directory: 'billing' } }],
    },
    outside: section('A map of facts that the templates cannot show. They are taken on trust.', {
      pagingTopics: oneOrMore(
        'Topics that reach a person, each by its ARN, export name, parameter, SSM path or logical ID. ' +
          'A * stands for any text.',
        'platform-CriticalAlertsTopicArn',
      ),
      alarmsRoutedElsewhere: allOrNamed(
        'Whether something tells a person when an alarm fires, even one without actions. Or a list of those alarms.',
        'Orders*',
      ),
      alarmsMadeElsewhere: allOrNamed(
        'Whether another tool or team puts alarms on the queues. Or a list of those queues.',
        'Orders*',
      ),
      complete: yesOrNo('Whether no other template holds alarms, subscribers or policies for these queues.'),
    }),
  }),
};
