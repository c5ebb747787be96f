import { QueueViolation, QueueViolationResource } from './report';
import { printable } from '../common/text';
import { AdoptionCure, adoptionCures } from '../cures/adoption';
import { Finding, UncheckedPart, PACK_NAME } from '../rules';
import { Part } from '../topology';

/** Each finding is a violation of its own, since CDK shows one description for all the resources of a violation. */
export function findingsAsViolations(shown: readonly Finding[], all: readonly Finding[]): QueueViolation[] {
  const cures = new Map(adoptionCures(all).flatMap((cure) => cure.findings.map((finding) => [finding, cure] as const)));
  return shown.map((finding) => findingAsViolation(finding, cures.get(finding)));
}

function findingAsViolation(
  { rule, severity, part, property, message, fix }: Finding,
  cure?: AdoptionCure,
): QueueViolation {
  const code = part.source.code?.();
  const place = code ? ` (${code.file}:${code.line})` : '';
  return {
    ruleName: `${PACK_NAME}-${rule}`,
    severity,
    description: printable(message),
    fix: printable(fix + place + (cure ? describeCure(cure) : '')),
    violatingResources: [resourceOf(part, property)],
  };
}

function describeCure({ queue, findings }: AdoptionCure): string {
  return ` A SafeQueueAdoption in the stack cures this, and ${findings.length - 1} more of ${queue.label}.`;
}

export function notCheckedAsViolation({ part, reason }: UncheckedPart): QueueViolation {
  return {
    ruleName: `${PACK_NAME}-not-checked`,
    severity: 'info',
    description: printable(`Not checked: ${reason}`),
    violatingResources: [resourceOf(part)],
  };
}

export function violationText({ severity, ruleName, violatingResources, description, fix }: QueueViolation): string {
  const [{ constructPath, resourceLogicalId }] = violatingResources;
  const heading = `${severity} ${ruleName} ${printable(constructPath ?? resourceLogicalId)}`;
  return [heading, description, ...(fix ? [`How to fix: ${fix}`] : [])].join('\n  ');
}

function resourceOf({ source }: Part, property?: string): QueueViolationResource {
  return {
    constructPath: source.constructPath,
    resourceLogicalId: source.logicalId,
    templatePath: source.file,
    locations: [property ? `Properties.${property}` : 'Properties'],
  };
}
