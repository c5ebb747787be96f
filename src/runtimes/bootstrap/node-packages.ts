/** Code finds the project's packages here, since that is where the AWS SDK is. On Lambda it finds no others. */
import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { isInside } from '../../common/paths';

const SUPPLIED_BY_LAMBDA = /^(@aws-sdk\/|@smithy\/|aws-sdk($|\/))/;
const PACKAGE_NAME = /^(@[^/]+\/)?[^./#][^/:]*(?=$|\/)/;

export interface Resolution {
  /** What the code asked for. */
  readonly specifier: string;
  /** The file that asked. */
  readonly parent: string;
  /** The file that Node found, or the name of one of its own modules. */
  readonly found: string;
}

/** @param deployed The folders that hold all that is deployed. Throws as Node would on Lambda. */
export function requireDeployed({ specifier, parent, found }: Resolution, deployed: readonly string[]): void {
  const name = PACKAGE_NAME.exec(specifier)?.[0];
  if (name === undefined || SUPPLIED_BY_LAMBDA.test(specifier) || !isAbsolute(found)) return;
  const isDeployed = (file: string): boolean => deployed.some((folder) => isInside(folder, file));
  // A package may be a link to somewhere else.
  const isLinked = (): boolean => deployed.some((folder) => existsSync(join(folder, 'node_modules', name)));
  if (!isDeployed(parent) || isDeployed(found) || isLinked()) return;
  const message = `Cannot find module '${specifier}', which the project has but does not deploy with this function`;
  throw Object.assign(new Error(message), { code: 'MODULE_NOT_FOUND' });
}
