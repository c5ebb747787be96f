export * from './figures';
export * from './inputs';
export * from './options';
export { drillableQueues, notDrilled } from './plan';
export * from './production';
export * from './result';
export * from './run-drills';
