import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MockState, startAccount } from './account';
import { cli } from '../../support/cli';

const cleanUps: (() => void)[] = [];
afterEach(() => cleanUps.splice(0).forEach((cleanUp) => cleanUp()));

/** Starts an account for one test, and gives ways to run commands against it. */
export async function accountWith(state: MockState, pageSize?: number) {
  const account = await startAccount(state, pageSize);
  cleanUps.push(account.close);
  const run = (...args: string[]) => cli(...args, '--endpoint-url', account.url);
  const json = async (...args: string[]) => {
    const { stdout, ...rest } = await run(...args, '--format', 'json');
    if (stdout === '') throw new Error(rest.stderr);
    return { ...JSON.parse(stdout), ...rest };
  };
  const deny = (denied: string) => void (account.denies = ({ permission }) => permission === denied);
  const callsOf = (wanted: string) => account.calls.filter(({ permission }) => permission === wanted);
  return { account, run, json, deny, callsOf };
}

interface LocalStack {
  template: object;
  environment?: string;
  stackName?: string;
  /** The stage that it is in. */
  stage?: string;
}

/** Writes a cloud assembly, and gives its folder. */
export function assemblyOf(stacks: Record<string, LocalStack>, files: Record<string, object> = {}) {
  const root = mkdtempSync(join(tmpdir(), 'deployed-'));
  cleanUps.push(() => rmSync(root, { recursive: true }));
  const manifests = new Map<string, object>([['', {}]]);
  const write = (path: string, body: object) => writeFileSync(join(root, path), JSON.stringify(body));
  for (const [id, { template, environment, stackName, stage = '' }] of Object.entries(stacks)) {
    mkdirSync(join(root, stage), { recursive: true });
    write(join(stage, `${id}.template.json`), template);
    const properties = { templateFile: `${id}.template.json`, stackName };
    const artifact = { type: 'aws:cloudformation:stack', environment, properties, displayName: join(stage, id) };
    manifests.set(stage, { ...manifests.get(stage), [id]: artifact });
    if (stage) manifests.get('')![stage] = { type: 'cdk:cloud-assembly', properties: { directoryName: stage } };
  }
  for (const [folder, artifacts] of manifests) {
    write(join(folder, 'manifest.json'), { artifacts });
    write(join(folder, 'cdk.out'), {});
  }
  for (const [path, body] of Object.entries(files)) write(path, body);
  return root;
}
