export * from './baseline';
export * from './catalogue';
export * from './check';
export * from './finding';
export * from './narrow';
export { isAtLeast, SEVERITIES } from './rule';
export type { RulePage, Severity } from './rule';
export { PACK_NAME, ruleIdIn } from './waivers';
