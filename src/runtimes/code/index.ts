export * from './cannot-run';
export * from './cdk-helpers';
export { locateCode } from './locate';
export * from './located';
export { type NodeEntry, nodeEntryOf } from './node-entry';
export * from './prepare';
export * from './prepared';
