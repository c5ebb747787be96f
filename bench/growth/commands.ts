/** Commands that run to their end, timed as whole processes. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { Job } from './job';
import { writeSamApp } from './sam-app';
import { MockStack, REGION, startAccount } from '../../test/deployed/support/account';
import { CLI, ENVIRONMENT } from '../support/cli';
import { timeOf } from '../support/measure';
import { queueTemplate } from '../support/queue-template';

function command(folder: string, ...args: string[]): Promise<number> {
  return timeOf(async () => {
    const child = spawn(process.execPath, [CLI, ...args], { cwd: folder, env: ENVIRONMENT, stdio: 'pipe' });
    const [, errors, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    if (status !== 0 && status !== 1) throw new Error(`${args.join(' ')} exited with ${status}: ${errors}`);
  });
}

/** Each service has a template, and twenty JSON files that are none. */
function searchRepository(services: number, folder: string): Promise<number> {
  for (let index = 0; index < services; index++) {
    const service = join(folder, `service-${index}`);
    mkdirSync(service);
    writeFileSync(join(service, 'template.json'), JSON.stringify(queueTemplate(20), undefined, 1));
    for (let file = 0; file < 20; file++) writeFileSync(join(service, `event-${file}.json`), '{"Records": []}');
  }
  return command(folder, 'check', '.');
}

/** The mock account answers at once, from this process. */
async function withDeployedStack(resources: number, folder: string, ...args: string[]): Promise<number> {
  const template = queueTemplate(resources) as Exclude<MockStack['template'], string>;
  const queues = Object.entries(template.Resources).filter(([, { Type }]) => Type === 'AWS::SQS::Queue');
  writeFileSync(join(folder, 'shop.json'), JSON.stringify(template));
  const account = await startAccount(
    { stacks: { shop: { template } }, queues: Object.fromEntries(queues.map(([id]) => [`shop-${id}-X1`, {}])) },
    100,
  );
  try {
    return await command(folder, ...args, '--region', REGION, '--endpoint-url', account.url);
  } finally {
    account.close();
  }
}

export const COMMAND_JOBS: readonly Job[] = [
  { name: 'check, on a repository', size: 20, unit: 'services', measure: searchRepository },
  {
    name: 'check --deployed',
    size: 50,
    unit: 'resources',
    measure: (size, folder) => withDeployedStack(size, folder, 'check', '--deployed', 'shop'),
  },
  {
    name: 'diff --deployed',
    size: 50,
    unit: 'resources',
    measure: (size, folder) => withDeployedStack(size, folder, 'diff', '--deployed', 'shop.json', '--stack', 'shop'),
  },
  {
    name: 'drill --handlers',
    size: 2,
    unit: 'functions',
    measure: (functions, folder) => {
      writeSamApp(folder, { functions });
      return command(folder, 'drill', 'template.json', '--handlers');
    },
  },
];
