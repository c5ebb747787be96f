export * from './code';
export * from './lambda/errors';
export type { FunctionPlan, ProgramPlan } from './plan';
export * from './runner';
export * from './timekeeper';
