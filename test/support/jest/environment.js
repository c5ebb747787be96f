/**
 * Jest gives each test file a new sandbox, and so loads and warms up the CDK, the AWS SDK and `src/` again for each.
 * Here the files of one worker share a sandbox, in which `runtime.js` loads those once.
 */
const { readFileSync } = require('node:fs');
const { relative } = require('node:path');
const { constants, createContext, runInContext } = require('node:vm');
const { ModernFakeTimers } = require('@jest/fake-timers');
const { TestEnvironment } = require('jest-environment-node');
const { ModuleMocker } = require('jest-mock');
const picomatch = require('picomatch');

/** The tests of the helpers that users run in their own Jest, and of the patches that those make to a sandbox. */
const needsPlainJest = picomatch(['test/{driver,testing}/**', 'examples/invoice-fan-out/**', '**/*.e2e.ts']);
const HANDLES_MODULES = /\bjest\.(mock|doMock|isolateModules|resetModules)|\brequire\.cache\b/;

class SharedSandbox extends TestEnvironment {
  isShared = true;

  /** Jest's global object is a proxy, which slows each use of `Map` or `Math`. This one is an ordinary object. */
  constructor(config, context) {
    super(config, context);
    const proxied = this.context;
    this.context = createContext(constants.DONT_CONTEXTIFY);
    this.global = runInContext('this', this.context);
    for (const name of Reflect.ownKeys(proxied)) this.global[name] = proxied[name];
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

/** Jest calls this with `new` for each file. */
module.exports = function sandboxFor(config, context) {
  const file = relative(config.projectConfig.rootDir, context.testPath);
  // Coverage counts only the modules that a file loads itself, and a watcher must see them change.
  const { collectCoverage, watch, watchAll } = config.globalConfig;
  const needsOwnModules = collectCoverage || watch || watchAll;
  if (needsOwnModules || needsPlainJest(file) || HANDLES_MODULES.test(readFileSync(context.testPath, 'utf8'))) {
    return new TestEnvironment(config, context);
  }
  return (sharedSandbox ??= new SharedSandbox(config, context));
};
