import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { builtOnce, runBuild } from './builds';
import { BOOTSTRAPS } from './paths';
import { isFileAt, isFolderAt } from '../code/folders';

/** For each version of the AWS SDK: our class, one that shows the SDK is there, and the file that lists its hooks. */
const REDIRECTS = [
  {
    name: 'RedirectSdk1',
    sdkClass: 'com/amazonaws/handlers/RequestHandler2.class',
    hookList: 'com/amazonaws/global/handlers/request.handler2s',
  },
  {
    name: 'RedirectSdk2',
    sdkClass: 'software/amazon/awssdk/core/interceptor/ExecutionInterceptor.class',
    hookList: 'software/amazon/awssdk/global/handlers/execution.interceptors',
  },
];
/** Only an SDK that reads `AWS_ENDPOINT_URL` has this class. */
const OF_CURRENT_SDK = 'software/amazon/awssdk/awscore/endpoint/AwsClientEndpointProvider.class';

/**
 * Class folders that keep the calls of an old AWS SDK from going to AWS. They are compiled against the function's own
 * SDK. Rejects with `InputError`, as when this Java has no compiler.
 */
export function redirectsFor(java: string, classPath: readonly string[]): Promise<string[]> {
  const jars = classPath.filter(isFileAt).map((jar) => readFileSync(jar));
  const folders = classPath.filter(isFolderAt);
  // A jar holds the names of its files as plain text.
  const has = (file: string): boolean =>
    folders.some((folder) => isFileAt(join(folder, file))) || jars.some((jar) => jar.includes(file));
  const needed = (has(OF_CURRENT_SDK) ? REDIRECTS.slice(0, 1) : REDIRECTS).filter(({ sdkClass }) => has(sdkClass));

  const compiled = needed.map(({ name, hookList }) =>
    builtOnce([java, name], (output) => {
      mkdirSync(dirname(join(output, hookList)), { recursive: true });
      writeFileSync(join(output, hookList), `cdksafequeues.${name}\n`);
      const javac = [java, '-XX:TieredStopAtLevel=1', 'com.sun.tools.javac.Main'];
      const options = ['-proc:none', '-nowarn', '-cp', classPath.join(delimiter), '-d', output];
      const task = 'Its AWS SDK ignores AWS_ENDPOINT_URL, and is redirected by a class that needs a JDK. javac';
      return runBuild(task, [...javac, ...options, join(BOOTSTRAPS, `${name}.java`)], process.cwd());
    }),
  );
  return Promise.all(compiled);
}
