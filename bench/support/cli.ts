import { join } from 'node:path';

/** The command line as it ships. */
export const CLI = join(__dirname, '..', '..', 'bundle', 'cli.js');
