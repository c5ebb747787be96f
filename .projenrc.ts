import { awscdk, javascript, JsonFile } from 'projen';
import { defineFormatting } from './projenrc/formatting';
import { forbidImportCircles } from './projenrc/import-circles';
import { defineJest } from './projenrc/jest';
import { enforceLayers } from './projenrc/layers';
import { definePackage } from './projenrc/package';
import { BROWSER_FOLDERS, definePages } from './projenrc/page';
import { defineTasks } from './projenrc/tasks';
import { defineWorkflows } from './projenrc/workflows';

/** jsii requires a repository URL. There is no public one yet, so nothing else may depend on it. */
const REPOSITORY = 'github.com/cdk-safe-queues/cdk-safe-queues';

/** Pinned, because later releases of the AWS SDK need Node 22. */
const AWS_SDK = [
  'client-sqs@3.1193.0',
  'client-sns@3.1183.0',
  'client-sts@3.1193.0',
  'client-eventbridge@3.1178.0',
  'client-dynamodb@3.1189.0',
  'lib-dynamodb@3.1186.0',
  'client-cloudformation@3.1189.0',
  'client-cloudwatch@3.1183.0',
  'client-lambda@3.1184.0',
  'client-s3@3.1200.0',
  'client-secrets-manager@3.1189.0',
  'client-ssm@3.1189.0',
].map((name) => `@aws-sdk/${name}`);

/** The libraries that `src` imports. esbuild puts them in the package. */
const BUNDLED = [
  'js-yaml@^4.4',
  'commander@^14',
  'heap-js@^2',
  'pure-rand@^8',
  'picocolors@^1',
  'picomatch@^4',
  '@cfworker/json-schema@^4',
  'fastest-levenshtein@^1',
  'smol-toml@^1',
  'tinyglobby@^0.2',
  'chokidar@^4',
  'diff@^10',
  'write-file-atomic@^6',
  'dynalite@^4',
  'fast-xml-parser@^5',
  '@smithy/core@^3',
  'fflate@^0.8',
];

const project = new awscdk.AwsCdkConstructLibrary({
  name: 'cdk-safe-queues',
  description:
    'SQS and SNS constructs that are right by default, policy checks for pipelines, ' +
    'and an emulator that proves what a synthesized stack does',
  keywords: ['sqs', 'sns', 'dead-letter-queue', 'emulator', 'cdk-nag'],
  author: 'The cdk-safe-queues authors',
  authorAddress: `https://${REPOSITORY}`,
  authorOrganization: true,
  repositoryUrl: `https://${REPOSITORY}.git`,
  license: 'Apache-2.0',
  defaultReleaseBranch: 'main',
  packageManager: javascript.NodePackageManager.NPM,
  projenrcTs: true,
  projenVersion: '0.104.9',
  jsiiVersion: '6.0.25',
  typescriptVersion: '~6.0.3',
  minNodeVersion: '20.16.0',
  // The oldest that are supported, and what jsii and `npm test` run on. The constructs need CDK's durable functions.
  cdkVersion: '2.233.0',
  constructsVersion: '10.3.0',
  devDeps: [
    ...BUNDLED,
    '@types/node@^20',
    '@types/aws-lambda',
    '@types/js-yaml',
    '@types/picomatch@^4',
    '@types/sarif',
    '@types/write-file-atomic',
    '@microsoft/jest-sarif@1.0.0-beta.0',
    '@dagrejs/dagre@^3.1.5',
    'axe-core@^4.14',
    ...AWS_SDK,
    '@aws-sdk/core@^3',
    '@jest/globals@^30',
    '@aws-lambda-powertools/batch@^2.35',
    '@aws-lambda-powertools/idempotency@^2.35',
    '@aws/cloudformation-validate@^1.17',
    'cdk-nag@2.37.55', // The last that installs beside the oldest constructs. test/e2e runs later ones.
    'esbuild',
    'fast-check@^4',
    'fauxqs@1.9.2',
    'playwright-core',
    'sqs-consumer@^14',
    'tsx',
    'vitest@^3',
    'yaml@^2',
  ],
  npmignoreEnabled: false,
  workflowNodeVersion: '20.x',
  bumpPackage: 'commit-and-tag-version@^12',
  excludeTypescript: BROWSER_FOLDERS,
  sampleCode: false,
  depsUpgrade: false,
  pullRequestTemplate: false,
  buildWorkflow: false,
  githubOptions: { mergify: false, pullRequestLint: false },
  lambdaAutoDiscover: false,
  edgeLambdaAutoDiscover: false,
  lambdaExtensionAutoDiscover: false,
  integrationTestAutoDiscover: false,
  publishToPypi: { distName: 'cdk-safe-queues', module: 'cdk_safe_queues' },
  publishToMaven: {
    javaPackage: 'io.github.cdksafequeues',
    mavenGroupId: 'io.github.cdk-safe-queues',
    mavenArtifactId: 'cdk-safe-queues',
  },
  publishToGo: { moduleName: `${REPOSITORY}-go` },
  publishToNuget: { dotNetNamespace: 'CdkSafeQueues', packageId: 'CdkSafeQueues' },
  eslintOptions: {
    dirs: ['src'],
    devdirs: ['test', 'examples', 'bench', 'scripts', 'projenrc'],
    commandOptions: { fix: false },
  },
  jestOptions: { updateSnapshot: javascript.UpdateSnapshot.NEVER, junitReporting: false },
  gitignore: ['cdk.out/', '/assets/', '/.venv/', '__pycache__/', '.pytest_cache/'],
});

project.addDevDeps('jsii-rosetta@6.0.17');
// Each package needs the jsii runtime of this version, and Maven mirrors may lack a later one.
project.addDevDeps('jsii-pacmak@1.140.0');
project.deps.removeDependency('jsii-diff');
project.package.addField('overrides', { 'light-my-request': { cookie: '^1' } }); // For fauxqs; cookie 2 needs Node 22.
project.npmrc.addConfig('omit-lockfile-registry-resolved', 'true');

// Examples import the package by name, as users do; in this repository the name leads to the source.
for (const folder of ['examples', 'bench', 'scripts']) {
  new JsonFile(project, `${folder}/tsconfig.json`, {
    obj: {
      extends: '../test/tsconfig.json',
      include: ['**/*.ts'],
      compilerOptions:
        folder === 'examples'
          ? { paths: { 'cdk-safe-queues': ['../src'], 'cdk-safe-queues/*': ['../src/*'] } }
          : undefined,
    },
  });
}
// The name resolves only once the package is compiled, which must not change what ESLint says.
project.eslint?.addRules({
  'import/no-unresolved': ['error', { ignore: ['^cdk-safe-queues'] }],
  'import/order': [
    'error',
    {
      groups: ['builtin', 'external'],
      pathGroups: [{ pattern: 'cdk-safe-queues{,/**}', group: 'external' }],
      alphabetize: { order: 'asc', caseInsensitive: true },
    },
  ],
});

definePackage(project);
defineJest(project);
defineTasks(project);
defineWorkflows(project);
enforceLayers(project);
forbidImportCircles(project);
defineFormatting(project);
definePages(project);

project.synth();
