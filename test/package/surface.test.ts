/** The published types. API.md pins those of the constructs, and this the rest. `npm test` compiles first. */
import { join } from 'node:path';
import ts from 'typescript';
import { publicTypes } from '../../scripts/support/public-types';

const ROOT = join(__dirname, '../..');

/** A line for each exported name, with the members of an interface. */
function surfaceOf(entry: string) {
  const file = join(ROOT, entry);
  const program = ts.createProgram([file], { noLib: true, types: [], module: ts.ModuleKind.Node16 });
  const checker = program.getTypeChecker();
  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)));
  return exported
    .map((symbol) => {
      const declared = checker.getDeclaredTypeOfSymbol(symbol);
      const members = declared.isClassOrInterface() ? declared.getProperties().map(({ name }) => name) : [];
      return [symbol.name, ...members.sort()].join(' ');
    })
    .sort();
}

test.each(['testing', 'worker'])('cdk-safe-queues/%s exports these names and members', (subpath) => {
  expect(surfaceOf(`lib/${subpath}/index.d.ts`)).toMatchSnapshot();
});

test('the entry points reach no declaration of an internal module', () => {
  const isInPublicFolder = (file: string) => /^lib\/(constructs\/(?!private\/)|testing\/api\/)/.test(file);
  const others = [...publicTypes(ROOT).files].filter((file) => !isInPublicFolder(file));
  expect(others.sort()).toEqual([
    'lib/aws/assumptions.d.ts',
    'lib/aws/cloudwatch/datum.d.ts',
    'lib/aws/lambda/context.d.ts',
    'lib/aws/sqs/faults.d.ts',
    'lib/index.d.ts',
    'lib/nag/props.d.ts',
    'lib/nag/report.d.ts',
    'lib/nag/safe-queue-checks.d.ts',
    'lib/testing/drill.d.ts',
    'lib/testing/emulate.d.ts',
    'lib/testing/index.d.ts',
    'lib/testing/matchers/index.d.ts',
    'lib/worker/index.d.ts',
    'lib/worker/options.d.ts',
    'lib/worker/priority-worker.d.ts',
  ]);
});
