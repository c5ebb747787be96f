const { constants, createContext, runInContext } = require('node:vm');
const { readFileSync } = require('node:fs');
const { relative } = require('node:path');
const { ModernFakeTimers } = require('@jest/fake-timers');
const { TestEnvironment } = require('jest-environment-node');
const { ModuleMocker } = require('jest-mock');

class SharedSandbox extends TestEnvironment {
  isShared = !process.env.NOSHARE;
  constructor(config, context) {
    super(config, context);
    const plain = createContext(constants.DONT_CONTEXTIFY);
    for (const key of Reflect.ownKeys(this.context)) {
      if (!(key in plain) || ['ArrayBuffer', 'Uint8Array'].includes(key))
        Object.defineProperty(plain, key, Object.getOwnPropertyDescriptor(this.context, key));
    }
    plain.global = plain;
    this.context = plain;
    this.global = plain;
    this.moduleMocker = new ModuleMocker(plain);
    this.fakeTimersModern = new ModernFakeTimers({ config: config.projectConfig, global: plain });
  }
  async teardown() {
    if (!this.isShared) return super.teardown();
    this.fakeTimersModern.useRealTimers();
    delete this.global[Symbol.for('EVENT_HANDLERS')];
  }
}
let shared;
module.exports = function (config, context) {
  if (process.env.NOSHARE) return new SharedSandbox(config, context);
  return (shared ??= new SharedSandbox(config, context));
};
