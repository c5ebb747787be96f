import { blankBuildVariables } from './build-variables';
import { declare } from './declaration';
import { ExpandedEntry, LoopExpander } from './for-each';
import { Stack } from './stack';
import { errorAt } from '../files/document';
import { expandSam } from '../sam/expand';
import { isFields, jsonOf } from '../values';

/** Every section of a template except `Resources`. */
const SECTIONS = [
  'AWSTemplateFormatVersion',
  'Description',
  'Metadata',
  'Parameters',
  'Rules',
  'Mappings',
  'Conditions',
  'Transform',
  'Outputs',
];

/** Fills in the stack's declarations, as they are once the language extensions and SAM have run. */
export function declareResources(stack: Stack): void {
  checkIsTemplate(stack);
  blankBuildVariables(stack);
  const entriesOf = sectionReader(stack);
  for (const section of ['Conditions', 'Outputs']) {
    stack.template[section] = Object.fromEntries(entriesOf(section).map(({ key, value }) => [key, value]));
  }
  const written = entriesOf('Resources').map(({ key, value, writtenKey }) =>
    declare(stack.document, key, value, { logicalId: key, path: ['Resources', writtenKey] }),
  );
  for (const declaration of expandSam(written, stack)) stack.declarations.set(declaration.logicalId, declaration);
}

function checkIsTemplate({ document, template, input }: Stack): void {
  // CDK writes no `Resources` for a stack that has none.
  const isEmptyCdkStack = input.stage !== undefined && Object.keys(template).every((key) => SECTIONS.includes(key));
  if (isFields(template.Resources) || isEmptyCdkStack) return;
  const problem =
    template.Resources === null
      ? 'its Resources are empty, which CloudFormation refuses. Add one, or leave the file out with --exclude.'
      : 'this is not a CloudFormation template: it has no map of Resources at its top level.';
  throw errorAt(document, ['Resources'], problem);
}

/** A function that lists a section's entries, with its loops expanded if the template asks for that transform. */
function sectionReader(stack: Stack): (section: string) => ExpandedEntry[] {
  if (jsonOf(stack.template.Transform).includes('AWS::LanguageExtensions')) {
    const loops = new LoopExpander(stack);
    return (section) => loops.entries(stack.section(section), [section]);
  }
  return (section) => Object.entries(stack.section(section)).map(([key, value]) => ({ key, value, writtenKey: key }));
}
