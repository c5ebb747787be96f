import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { builtOnce, runBuild, stampsOf } from './builds';

/** Lays a Maven project out as `sam build` does: its classes, and its dependencies in `lib`. */
export function compileWithMaven(project: string): Promise<string> {
  return builtOnce(['maven', project, ...stampsOf(project)], async (output) => {
    const goals = ['compile', 'dependency:copy-dependencies'];
    const options = ['-DincludeScope=runtime', '-Dmdep.prependGroupId', `-DoutputDirectory=${join(output, 'lib')}`];
    await runBuild('mvn compile', ['mvn', '--batch-mode', '--quiet', ...goals, ...options], project);
    cpSync(join(project, 'target', 'classes'), output, { recursive: true });
  });
}
