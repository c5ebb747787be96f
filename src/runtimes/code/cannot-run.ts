import { relative } from 'node:path';
import { showPlaceholders } from '../../aws/unknown';

/** Why a function's code cannot run on this machine. */
export type CannotRun = Readonly<
  | { problem: 'image' }
  /** It is in S3, and no asset of the app has its key. */
  | { problem: 'remote' }
  | { problem: 'missing'; path: string }
  | { problem: 'not-built'; path: string; lacks: string }
  | { problem: 'no-esbuild' }
  | { problem: 'runtime'; runtime: string }
  | { problem: 'foreign-executable'; path: string }
  | { problem: 'no-interpreter'; command: string }
  | { problem: 'no-java-client' }
  | { problem: 'old-go-sdk'; version: string }
>;

export const JAVA_CLIENT = 'com.amazonaws:aws-lambda-java-runtime-interface-client:2.10.1';

const GIVE_A_COMMAND = 'give it a command under "handlers" in cdk-safe-queues.yaml';

/** The reason and the remedy, as sentences about the function. */
export function describeCannotRun(reason: CannotRun): string {
  switch (reason.problem) {
    case 'image':
      return `It is a container image. To run it without Docker, ${GIVE_A_COMMAND}.`;
    case 'remote':
      return `Its code is in S3. Read the template from before it was packaged, or ${GIVE_A_COMMAND}.`;
    case 'missing':
      return `Nothing is at ${shownPath(reason.path)}. Build or synthesize the app first.`;
    case 'not-built':
      return (
        `${shownPath(reason.path)} has no ${reason.lacks}. ` +
        `Build it first, with "sam build" or into that folder, or ${GIVE_A_COMMAND}.`
      );
    case 'no-esbuild':
      return 'It is built with esbuild, which the project lacks. Run "npm install --save-dev esbuild", or "sam build".';
    case 'runtime':
      return reason.runtime === ''
        ? `It has no Runtime. Add one, or ${GIVE_A_COMMAND}.`
        : `The runtime ${showPlaceholders(reason.runtime)} cannot be started here. To run it, ${GIVE_A_COMMAND}.`;
    case 'foreign-executable':
      return (
        `${shownPath(reason.path)} was built for another system or processor. ` +
        `Build it for this machine, or ${GIVE_A_COMMAND}, such as "go run .".`
      );
    case 'no-interpreter':
      return `There is no working ${reason.command} on the PATH. Install it, or ${GIVE_A_COMMAND}.`;
    case 'old-go-sdk':
      return (
        `Its AWS SDK (config ${reason.version}) ignores AWS_ENDPOINT_URL, and would call AWS. ` +
        `Run "go get -u github.com/aws/aws-sdk-go-v2/...". If the code sets its own endpoint, ${GIVE_A_COMMAND}.`
      );
    case 'no-java-client':
      return `It needs Lambda's Java runtime client. Run "mvn dependency:get -Dartifact=${JAVA_CLIENT}" once.`;
  }
}

export function shownPath(path: string): string {
  return relative('.', path) || '.';
}
