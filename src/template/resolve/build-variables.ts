/** Variables that a build step fills in before CloudFormation sees the template. Their values are unknown. */
import { Stack } from './stack';
import { placeholder } from '../../aws/unknown';
import { fieldsOf, isFields, jsonOf, mapValues, textOf } from '../values';

const OF_OTHER_TOOLS = new RegExp(
  [
    // The Serverless Framework, whose variables nest, and its plugin for pseudo parameters.
    /\$\{(?:(?:self|opt|sls|env|param|ssm|cf|s3):(?!:)|file\()(?:[^{}]|\{[^{}]*\})*\}/,
    /#\{[\w:.]+\}/,
    // Jinja, Handlebars, Go and ERB templates.
    /\{\{-? ?(?!resolve:)[\w.][^{}]{0,200}\}\}/,
    /<%=[^%]{1,200}%>/,
    // Tokens for a search and replace.
    /%%\w+%%|@@\w+@@|^__[A-Z][A-Z\d_]*__$|^<[A-Z][A-Z\d_]+>$|^\$[A-Z][A-Z\d_]+$/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);
/** As `envsubst` and Terraform write them. Unlike a logical ID, such a name does not mix cases. */
const SHELL_VARIABLE = /\$\{([A-Z][A-Z\d_]*|[a-z][a-z\d_]*)\}/g;

/** Elsewhere such text may be meant as it stands, as in a function's code or a mail's body. */
const TELLING_TYPES = /^AWS::(SQS::Queue|SNS::(Topic|Subscription)|Lambda::EventSourceMapping)$/;
const FREE_TEXT = ['Tags', 'DisplayName', 'FilterPolicy', 'FilterCriteria', 'Endpoint', 'Subscription'];
const SECTIONS = ['Parameters', 'Mappings', 'Conditions', 'Resources', 'Outputs'];

/** If the settings of a queue, topic or mapping hold such a variable, puts a placeholder for each in the template. */
export function blankBuildVariables(stack: Stack): void {
  const isDeclared = (name: string): boolean =>
    ['Parameters', 'Resources'].some((section) => Object.hasOwn(stack.section(section), name));
  // `Fn::ForEach` has variables of its own.
  const mayHaveLoops = jsonOf(stack.template.Transform).includes('AWS::LanguageExtensions');
  let first: string | undefined;
  const blank = (variable: string): string => {
    first ??= variable;
    return placeholder(variable);
  };
  const blanked = (value: unknown, isSubstituted = mayHaveLoops): unknown => {
    if (Array.isArray(value)) return value.map((item) => blanked(item, isSubstituted));
    if (isFields(value)) return mapValues(value, (item, key) => blanked(item, isSubstituted || key === 'Fn::Sub'));
    if (typeof value !== 'string') return value;
    const text = value.replace(OF_OTHER_TOOLS, blank);
    if (isSubstituted) return text;
    return text.replace(SHELL_VARIABLE, (variable, name) => (isDeclared(name) ? variable : blank(variable)));
  };

  blanked(tellingSettingsOf(stack));
  if (first === undefined) return;
  stack.buildVariable = first;
  for (const section of SECTIONS) stack.template[section] = blanked(stack.section(section));
}

function tellingSettingsOf(stack: Stack): unknown[] {
  return Object.values(stack.section('Resources'))
    .map(fieldsOf)
    .filter(({ Type }) => TELLING_TYPES.test(textOf(Type)))
    .map(({ Properties }) => mapValues(fieldsOf(Properties), (item, key) => (FREE_TEXT.includes(key) ? null : item)));
}
