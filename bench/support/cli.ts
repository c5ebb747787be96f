import { join } from 'node:path';

/** The command line as it ships. */
export const CLI = join(__dirname, '..', '..', 'bundle', 'cli.js');

/** All that a child process gets of our environment, so that it finds no real credentials. */
export const ENVIRONMENT = {
  PATH: process.env.PATH,
  AWS_EC2_METADATA_DISABLED: 'true',
  AWS_ACCESS_KEY_ID: 'bench',
  AWS_SECRET_ACCESS_KEY: 'bench',
  AWS_CONFIG_FILE: '/dev/null',
  AWS_SHARED_CREDENTIALS_FILE: '/dev/null',
};
