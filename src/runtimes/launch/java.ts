import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { redirectsFor } from './java-redirects';
import { BUILD_LIMIT, Launcher } from './launcher';
import { compileWithMaven } from './maven';
import { codeVariables } from './paths';
import { CannotRun } from '../code/cannot-run';
import { isFileAt, isFolderAt, onPath } from '../code/folders';
import { jarsIn } from '../code/locate';
import { LocatedCode } from '../code/located';

const CLIENT_CLASS = 'com.amazonaws.services.lambda.runtime.api.client.AWSLambda';
/** AWS's runtime client, and what it depends on. */
const CLIENT_ARTIFACTS = [
  'aws-lambda-java-runtime-interface-client',
  'aws-lambda-java-core',
  'aws-lambda-java-serialization',
];
/** Recent versions of the client also need this part of the SDK, or exit after each invocation. */
const SDK_UTILITIES = ['software/amazon/awssdk', 'utils-lite'] as const;
/** Lambda's own choices, which favour a quick start. */
const JVM_FLAGS = ['-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1'];

/** Runs the code under AWS's own runtime client, which is taken from the local Maven repository. */
export function javaLauncher(code: LocatedCode): Launcher | CannotRun {
  const { JAVA_HOME } = process.env;
  const java = JAVA_HOME && isFileAt(join(JAVA_HOME, 'bin', 'java')) ? join(JAVA_HOME, 'bin', 'java') : onPath('java');
  if (java === undefined) return { problem: 'no-interpreter', command: 'java' };
  const client = CLIENT_ARTIFACTS.map((artifact) => newestJarOf('com/amazonaws', artifact));
  if (client.includes(undefined)) return { problem: 'no-java-client' };
  const version = versionOf(java);
  return {
    otherVersion:
      version === undefined || code.runtime.split('.')[0] === `java${version}` ? undefined : `Java ${version}`,
    initLimit: code.source.kind === 'maven' ? BUILD_LIMIT : undefined,
    async program({ variables, prepare }) {
      const { source } = code;
      const prepared = {
        ...prepare(),
        ...(source.kind === 'maven' && { folder: await compileWithMaven(source.path) }),
      };
      const { folder, layersFolder, handler } = prepared;
      const libraries = [join(folder, 'lib'), folder, ...(layersFolder ? [join(layersFolder, 'java', 'lib')] : [])];
      const ofFunction = [folder, ...libraries.flatMap(jarsIn)];
      const redirects = await redirectsFor(java, ofFunction);
      // The function's own SDK may have a newer copy of the utilities, so ours comes last.
      const classPath = [client, redirects, ofFunction, newestJarOf(...SDK_UTILITIES) ?? []].flat().join(delimiter);
      return {
        command: [java, ...JVM_FLAGS, '-cp', classPath, CLIENT_CLASS, handler],
        directory: folder,
        variables: codeVariables(prepared, variables),
      };
    },
  };
}

function newestJarOf(group: string, artifact: string): string | undefined {
  const folder = join(homedir(), '.m2', 'repository', group, artifact);
  const versions = isFolderAt(folder) ? readdirSync(folder) : [];
  return versions
    .sort((first, second) => second.localeCompare(first, 'en', { numeric: true }))
    .map((version) => join(folder, version, `${artifact}-${version}.jar`))
    .find(isFileAt);
}

/** Reads the JDK's `release` file, since starting a JVM to ask is slow. */
function versionOf(java: string): string | undefined {
  const release = join(realpathSync(java), '..', '..', 'release');
  return isFileAt(release) ? /^JAVA_VERSION="(?:1\.)?(\d+)/m.exec(readFileSync(release, 'utf8'))?.[1] : undefined;
}
