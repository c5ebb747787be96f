import { typescript } from 'projen';

/** The folders of `src`, top row first. Each imports only from the rows below it. */
const ROWS = [
  ['cli', 'testing'],
  ['console'],
  ['control', 'repair'],
  ['report', 'nag', 'own-code', 'deployed'],
  ['runtimes'],
  ['diff', 'cures', 'settings'],
  ['drills', 'wire'],
  ['driver', 'actions'],
  ['stores'],
  ['rules', 'emulator', 'cost', 'pages'],
  ['template'],
  ['topology'],
  ['constructs', 'handlers', 'worker', 'dlq'],
  ['aws'],
  ['fixes'],
  ['common'],
];
const FOLDERS = ROWS.flat();
const READS_TEMPLATES = ['cli', 'testing', 'repair', 'own-code', 'deployed', 'nag', 'settings'];
/** Rules and drills are separate judges, so neither `drills` nor anything below it may import `rules`. */
const RUNS_RULES = ['cli', 'testing', 'repair', 'report', 'nag', 'diff', 'cures', 'settings'];
const USES_CDK = ['constructs', 'nag', 'testing'];

/** Turns the table above into lint rules. */
export function enforceLayers(project: typescript.TypeScriptProject): void {
  const zones = ROWS.flatMap((row, index) =>
    row.map((folder) => {
      const below = ROWS.slice(index + 1)
        .flat()
        .filter((other) => other !== 'template' || READS_TEMPLATES.includes(folder))
        .filter((other) => other !== 'rules' || RUNS_RULES.includes(folder));
      return {
        target: `./src/${folder}`,
        from: './src',
        except: [folder, ...below].map((other) => `./${other}`),
        message: 'A folder imports only from the rows below it; see docs/reference/architecture.md.',
      };
    }),
  );
  project.eslint?.addRules({ 'import/no-restricted-paths': ['error', { zones }] });
  project.eslint?.addOverride({
    files: FOLDERS.filter((folder) => !USES_CDK.includes(folder)).map((folder) => `src/${folder}/**`),
    rules: {
      'no-restricted-imports': ['error', { patterns: ['aws-cdk-lib', 'aws-cdk-lib/*', 'cdk-nag', '**/constructs'] }],
    },
  });
}
