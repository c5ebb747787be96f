import { GrantFix, PolicyHolder } from '../fix';

/** Policies are written in IAM's own language, so this wording is the same in every dialect. */
export function describeGrant(fix: GrantFix): string {
  switch (fix.kind) {
    case 'grant-to-role':
      return `Allow the role ${fix.actions.join(', ')} on ${fix.resource.label}.`;
    case 'grant-key-to-role':
      return `Allow the role ${fix.actions.join(' and ')} on ${fix.key.label}.`;
    case 'grant-in-key-policy':
      return `In the key policy, allow ${fix.service ?? 'the role'} ${fix.actions.join(' and ')}.`;
    case 'grant-to-service': {
      const limit =
        fix.limitedTo === 'account'
          ? 'aws:SourceAccount set to this account'
          : `aws:SourceArn set to ${fix.source.label}`;
      const advice = `In the ${fix.resource.kind}'s policy, allow ${fix.service} ${fix.action}, with ${limit}.`;
      return fix.createsPolicy ? `${advice} ${overwriteWarning(fix.resource)}` : advice;
    }
    case 'correct-service-grant':
      return (
        `Make the statement for ${fix.service} allow ${fix.action} ` +
        `on the ARN of ${fix.resource.label} from ${fix.source.label}.`
      );
    case 'replace-service-principal':
      return `In the statement for ${fix.source.label}, admit ${fix.service} in place of ${fix.replaced}.`;
    case 'deny-plain-http': {
      const { resource, action } = fix;
      const advice = `In the ${resource.kind} policy, deny ${action} to everyone when aws:SecureTransport is false.`;
      return fix.createsPolicy ? `${advice} ${overwriteWarning(fix.resource)}` : advice;
    }
  }
}

export function overwriteWarning({ kind }: PolicyHolder): string {
  const overwritten = kind === 'topic' ? 'the default policy or one' : 'a policy';
  return `A new policy resource overwrites ${overwritten} set elsewhere, so copy the live statements into it.`;
}
