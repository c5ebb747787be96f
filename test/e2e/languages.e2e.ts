/**
 * The Python, Java and Go packages, built, installed and used as docs/guides/install.md says.
 * Run `npm run compile` first.
 */
import { join } from 'node:path';
import { expectSoundShop, LONG, ROOT, shell, TARBALL, useApp, useFolder } from './user';

const DIST = join(ROOT, 'dist');
const JAR = join(DIST, 'java/io/github/cdk-safe-queues/cdk-safe-queues/0.0.0/cdk-safe-queues-0.0.0');
const GO_MODULE = 'github.com/cdk-safe-queues/cdk-safe-queues-go/cdksafequeues';

/** A local repository of the tests' own, which jsii-pacmak then uses too. */
const MAVEN_FOLDER = useFolder();
const ENVIRONMENT = {
  CDK_OUTDIR: 'cdk.out',
  MAVEN_OPTS: `${process.env.MAVEN_OPTS ?? ''} -Dmaven.repo.local=${MAVEN_FOLDER}/repository`,
};

beforeAll(() => shell(ROOT, 'npm run package:js'), LONG);

const COMMANDS = {
  python: [
    'python3 -m venv .venv',
    `.venv/bin/pip install --no-compile "${DIST}"/python/*.whl`,
    '.venv/bin/python app.py',
  ],
  java: [`mvn -B -q install:install-file -Dfile="${JAR}.jar" -DpomFile="${JAR}.pom"`, 'mvn -B -q compile exec:exec'],
  go: [
    'go mod init shop',
    `go mod edit -require ${GO_MODULE}@v0.0.0 -replace ${GO_MODULE}="${DIST}/go/cdksafequeues"`,
    'go mod tidy',
    'go run .',
  ],
};
const apps = Object.keys(COMMANDS).map((language) => ({ language, folder: useApp(language) }));

test.concurrent.each(apps)(
  'the $language package synthesizes a stack that passes check and drill',
  async ({ language, folder }) => {
    await shell(ROOT, `npm run package:${language}`, ENVIRONMENT);
    for (const command of COMMANDS[language]) await shell(folder, command, ENVIRONMENT);
    await shell(folder, `npm install --global --prefix npm "${TARBALL}"`);
    await expectSoundShop(folder, 'npm/bin/cdk-safe-queues');
  },
  LONG,
);
