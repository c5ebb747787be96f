/** The code that users run. `npm test` compiles first. */
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import * as index from '../../src';
import * as testing from '../../src/testing';
import * as worker from '../../src/worker';

const ROOT = join(__dirname, '../..');
const node = (script: string) => execFileSync(process.execPath, ['-e', script], { cwd: ROOT, encoding: 'utf8' });

/** The files that a script has required, or compiled as the launcher does, by the time it ends. */
function filesLoadedBy(script: string) {
  const output = node(`
    const compiled = [];
    vm.Script = class extends vm.Script {
      constructor(source, options) {
        super(source, options);
        compiled.push(options.filename);
      }
    };
    process.on('exit', () => console.log('\\n' + JSON.stringify([...Object.keys(require.cache), ...compiled])));
    ${script}`);
  return JSON.parse(output.trim().split('\n').at(-1)).map((file: string) => file.slice(ROOT.length + 1));
}

test.each([
  ['', index],
  ['/testing', testing],
  ['/worker', worker],
])('cdk-safe-queues%s exports what its source does', (subpath, source) => {
  const script = `
    const api = require('cdk-safe-queues${subpath}');
    console.log(JSON.stringify(Object.keys(api).filter((name) => api[name])));`;
  const names = JSON.parse(node(script));
  expect(names.sort()).toEqual(Object.keys(source).sort());
});

test.each(['check', 'drill', 'diff', 'cost', 'serve', 'dlq'])(
  '%s starts without the CDK and the AWS SDK',
  (command) => {
    expect(filesLoadedBy(`process.argv = ['node', 'cli', '${command}', '--help']; require('./bundle/cli')`)).toEqual([
      'bundle/cli.js',
      'package.json',
      `bundle/cli-${command}.js`,
    ]);
  },
);

test.each([
  ['check', '--fix'],
  ['check', '--deployed=shop'],
  ['drill', '--deployed=shop'],
  ['drill', '--handlers'],
  ['diff', '--deployed'],
])('%s %s gets the file that has its code', (command, flag) => {
  const script = `process.argv = ['node', 'cli', '${command}', '${flag}', '--help']; require('./bundle/cli')`;
  expect(filesLoadedBy(script)).toContain(`bundle/cli-${command}-full.js`);
});

test('an app loads the rules only if it adds the pack', () => {
  const app = "const { SafeQueueChecks } = require('cdk-safe-queues');";
  expect(filesLoadedBy(app)).not.toContain('bundle/core.js');
  expect(filesLoadedBy(`${app} new SafeQueueChecks();`)).toContain('bundle/core.js');
});

test('the worker code stands alone', () => {
  expect(filesLoadedBy("require('cdk-safe-queues/worker')")).toEqual(['bundle/worker.js']);
});
