export { prepareForward } from './prepare-forward';
export type { StoreOptions } from './stores';
export { Stores, storesOf, useStores } from './stores';
export { resolvedVariables } from './values';
