export * from './code';
export * from './lambda/errors';
export type { FunctionPlan, ProgramPlan, WorkerPlan } from './plan';
export * from './runner';
export * from './timekeeper';
