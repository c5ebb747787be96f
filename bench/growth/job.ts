export interface Job {
  readonly name: string;
  /** The usual size, in `unit`s. */
  readonly size: number;
  readonly unit: string;
  /** Does the job in an empty folder, and gives the milliseconds that its timed part took. */
  measure(size: number, folder: string): Promise<number>;
}

/** All that a child process gets of our environment, so that it finds no real credentials. */
export const ENVIRONMENT = {
  PATH: process.env.PATH,
  AWS_EC2_METADATA_DISABLED: 'true',
  AWS_ACCESS_KEY_ID: 'bench',
  AWS_SECRET_ACCESS_KEY: 'bench',
  AWS_CONFIG_FILE: '/dev/null',
  AWS_SHARED_CREDENTIALS_FILE: '/dev/null',
};

export async function timeOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
