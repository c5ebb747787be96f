/** Jest's module loader. In a shared sandbox (see `environment.js`), it loads the libraries and `src/` only once. */
const { dirname, join, sep } = require('node:path');
const Runtime = require('jest-runtime').default;

const SOURCE = join(__dirname, '..', '..', '..', 'src') + sep;

/** A loader that outlives the test files. */
let sharedModules;

module.exports = class SharingRuntime extends Runtime {
  #shared;

  constructor(config, environment, ...others) {
    super(config, environment, ...others);
    if (environment.isShared) this.#shared = sharedModules ??= new Runtime(config, environment, ...others);
  }

  /** Tests and their helpers are loaded for each file, since they may declare hooks. */
  requireModuleOrMock(from, name) {
    const isShared = name.startsWith('.')
      ? (join(dirname(from), name) + sep).startsWith(SOURCE)
      : name !== '@jest/globals';
    if (this.#shared && isShared) return this.#shared.requireModuleOrMock(from, name);
    return super.requireModuleOrMock(from, name);
  }

  /** Jest's own modules, of which only jest-circus holds a file's tests. */
  requireInternalModule(from, name) {
    if (this.#shared && name && !name.startsWith('.')) return this.#shared.requireInternalModule(from, name);
    return super.requireInternalModule(from, name);
  }
};
