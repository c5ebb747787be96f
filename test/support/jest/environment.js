/**
 * Jest gives each test file a new sandbox, and so loads and warms up the CDK, the AWS SDK and `src/` again for each.
 * Here the files of one worker share a sandbox, in which `runtime.js` loads those once.
 */
const { readFileSync } = require('node:fs');
const { constants, createContext, runInContext } = require('node:vm');
const { ModernFakeTimers } = require('@jest/fake-timers');
const { TestEnvironment } = require('jest-environment-node');
const { ModuleMocker } = require('jest-mock');
const picomatch = require('picomatch');

/** The tests of what users run in their own Jest, and of the patches that it makes to the sandbox. */
const needsPlainJest = picomatch(['**/examples/**', '**/test/{docs,driver,testing}/**', '**/*.e2e.ts'], { dot: true });
const REPLACES_MODULES = /\bjest\.(mock|doMock|isolateModules|resetModules)/;

class SharedSandbox extends TestEnvironment {
  isShared = true;

  /** Jest's global object is a proxy, which slows each use of `Map` or `Math`. This one is an ordinary object. */
  constructor(config, context) {
    super(config, context);
    const globals = Object.getOwnPropertyDescriptors(this.context);
    this.context = createContext(constants.DONT_CONTEXTIFY);
    this.global = Object.defineProperties(runInContext('this', this.context), globals);
    this.global.global = this.global;
    this.moduleMocker = new ModuleMocker(this.global);
    this.fakeTimersModern = new ModernFakeTimers({ config: config.projectConfig, global: this.global });
  }

  /** Clears what a file may leave behind. Jest itself restores the spies. */
  async teardown() {
    this.fakeTimersModern.useRealTimers();
    this.global.process.env = { ...process.env };
    this.global.process.removeAllListeners();
    delete this.global[Symbol.for('EVENT_HANDLERS')]; // jest-circus's listeners for the file.
  }
}

let sharedSandbox;

module.exports = function sandboxFor(config, context) {
  // Coverage counts only the modules that a file loads itself, and a watcher must see them change.
  const { collectCoverage, watch, watchAll } = config.globalConfig;
  const needsOwnModules = collectCoverage || watch || watchAll;
  const { testPath } = context;
  if (needsOwnModules || needsPlainJest(testPath) || REPLACES_MODULES.test(readFileSync(testPath, 'utf8'))) {
    return new TestEnvironment(config, context);
  }
  return (sharedSandbox ??= new SharedSandbox(config, context));
};
