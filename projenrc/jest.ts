import { typescript } from 'projen';

const SUPPORT = '<rootDir>/test/support';

/** Which files are tests, and how Jest loads them. */
export function defineJest(project: typescript.TypeScriptProject): void {
  const jest = project.jest!;
  jest.addTestMatch('<rootDir>/examples/**/*.test.ts');

  // Sucrase only strips the types. Unlike esbuild and SWC, it leaves exports writable, as `jest.spyOn` needs.
  project.deps.removeDependency('ts-jest');
  project.addDevDeps('@sucrase/jest-plugin@^3', 'sucrase@^3');
  // The parts of Jest that test/support/jest/ builds on.
  project.addDevDeps('@jest/fake-timers@^30', 'jest-environment-node@^30', 'jest-mock@^30', 'jest-runtime@^30');

  Object.assign(jest.config, {
    collectCoverage: false,
    testTimeout: 60_000,
    maxWorkers: '100%', // By default Jest leaves a core idle, which on a small runner is half of them.
    transform: { '\\.ts$': '@sucrase/jest-plugin' },
    testEnvironment: `${SUPPORT}/jest/environment.js`,
    runtime: `${SUPPORT}/jest/runtime.js`,
    setupFiles: [`${SUPPORT}/environment.ts`],
    moduleNameMapper: {
      '^cdk-safe-queues$': '<rootDir>/src',
      '^cdk-safe-queues/(.*)$': '<rootDir>/src/$1',
    },
    modulePathIgnorePatterns: ['<rootDir>/dist/', 'cdk\\.out/'],
  });
}
