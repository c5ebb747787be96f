import { posix } from 'node:path';
import { awscdk, JsonFile } from 'projen';

/** Code that runs in a browser. It has its own compiler settings, and esbuild builds it. */
export const BROWSER_FOLDERS = ['src/pages/browser', 'src/console/page', 'src/report/drills/html/page'];

export function definePages(project: awscdk.AwsCdkConstructLibrary): void {
  for (const folder of BROWSER_FOLDERS) {
    project.tsconfig?.addExclude(folder);
    const rootDir = posix.relative(folder, 'src');
    new JsonFile(project, `${folder}/tsconfig.json`, {
      obj: {
        extends: `${rootDir}/../tsconfig.json`,
        compilerOptions: {
          noEmit: true,
          rootDir,
          module: 'preserve',
          lib: ['es2023', 'dom', 'dom.iterable'],
          types: [],
        },
        include: ['**/*.ts'],
        exclude: [],
      },
    });
    project.tasks.tryFind('typecheck')?.exec(`tsc -p ${folder}`);
  }
}
