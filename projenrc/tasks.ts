import { awscdk } from 'projen';

/** The commands behind `npm start`, `npm test` and the other scripts. */
export function defineTasks(project: awscdk.AwsCdkConstructLibrary): void {
  project.tasks.addEnvironment('JSII_SILENCE_SUPPORT_WARNING', '1'); // Otherwise jsii goes online.
  project.tasks.addEnvironment('JSII_SILENCE_WARNING_END_OF_LIFE_NODE_VERSION', '20');
  for (const unused of ['clobber', 'eject', 'compat', 'watch', 'test:watch']) project.removeTask(unused);

  // The output of a file that has become a folder would otherwise be bundled in its place.
  project.compileTask.reset('rm -rf lib');
  project.compileTask.exec('jsii --fail-on-warnings');
  project.compileTask.exec('tsx scripts/bundle.ts');
  project.testTask.reset();
  project.testTask.spawn(project.compileTask);
  // More room for short-lived objects means fewer garbage collections. Jest's workers inherit the option.
  project.testTask.exec('node --max-semi-space-size=64 node_modules/jest/bin/jest.js --ci', { receiveArgs: true });
  project.tasks.tryFind('test:update')?.reset('jest --updateSnapshot', { receiveArgs: true });
  project.addTask('test:e2e', {
    description: 'Run the tests that need other programs; .ci/run installs those',
    steps: [{ exec: 'jest --testMatch "**/*.e2e.ts" --ci', receiveArgs: true }],
  });
  project.addTask('test:aws', {
    description: 'Run the SQS and SNS behaviour tests in an AWS account of your own',
    steps: [{ exec: 'tsx scripts/test-aws.ts', receiveArgs: true }],
  });
  project.tasks.tryFind('docgen')?.exec('tsx scripts/rule-reference.ts');
  project.addTask('typecheck', { description: 'Type-check the source', exec: 'tsc --noEmit' });
  project.addTask('bench', {
    description: 'Run the benchmarks, or those named',
    steps: [{ spawn: 'compile' }, { exec: 'tsx bench/run.ts', receiveArgs: true }],
  });
  project.addTask('start', {
    description: 'Drill the invoice example beside its plain CDK twin',
    exec: 'tsx scripts/start.ts',
  });
  project.addTask('examples', {
    description: 'Synthesize each example into its own cdk.out',
    exec: 'tsx scripts/examples.ts',
  });

  // npm runs these before projen exists, so a fresh clone needs no install step.
  const install = 'npm ls --depth=0 --silent > /dev/null || npm ci --ignore-scripts --no-audit';
  project.package.setScript('pretest', install);
  project.package.setScript('prestart', install);
  project.package.setScript('preexamples', install);
}
