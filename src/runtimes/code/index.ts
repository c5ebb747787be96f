export * from './cannot-run';
export * from './cdk-helpers';
export * from './located';
export * from './prepare';
export * from './prepared';
