/** The app's graph as it runs: what the templates declare, and what has been made or deleted through AWS's API. */
import { createHash } from 'node:crypto';
import { Endpoint } from './endpoint';
import { ServedApp } from './served-app';
import { EmulatedSubscription, Emulator } from '../emulator';
import { appGraph } from '../pages/graph/app-graph';
import { AppGraph, GraphLine, GraphNode } from '../pages/graph/graph';
import { nodeAt, subscriberNode } from '../pages/graph/nodes';

export const graph: Endpoint<object> = {
  method: 'GET',
  fields: {},
  answer: (_, app) => ({ version: graphVersionOf(app), ...liveGraph(app.emulator) }),
};

export function graphVersionOf({ emulator, reloads }: ServedApp): string {
  const queues = [...emulator.queues.values()].map(({ arn, declared, deadLetterQueue }) => [
    arn,
    !declared,
    deadLetterQueue?.arn,
  ]);
  const subscriptions = undeclaredSubscriptions(emulator).map(({ arn }) => arn);
  const shape = [emulator.clock.epoch, reloads, queues, [...emulator.topics.keys()], subscriptions];
  return createHash('sha256').update(JSON.stringify(shape)).digest('hex').slice(0, 16);
}

function liveGraph(emulator: Emulator): AppGraph {
  const declared = appGraph(emulator.topology);
  const nodes = new Map(declared.nodes.map((node) => [node.arn, node]));
  for (const { arn } of [...emulator.topology.all('queue'), ...emulator.topology.all('topic')]) {
    const isDeleted = !emulator.queues.has(arn) && !emulator.topics.has(arn);
    if (isDeleted) nodes.set(arn, { ...nodes.get(arn)!, details: ['Deleted through the API'] });
  }
  // The lines of a node that was deleted and made again still name its first id.
  for (const node of undeclaredNodes(emulator)) {
    nodes.set(node.arn, { ...node, id: nodes.get(node.arn)?.id ?? node.id });
  }
  const lines: GraphLine[] = [...declared.lines];
  for (const { arn, declared: part, deadLetterQueue } of emulator.queues.values()) {
    if (!deadLetterQueue || part?.redrive) continue;
    lines.push({ from: nodes.get(arn)!.id, to: nodes.get(deadLetterQueue.arn)!.id, kind: 'redrive' });
  }
  for (const { protocol, path } of undeclaredSubscriptions(emulator)) {
    const { producerArn, targetArn, targetLabel } = path;
    if (!nodes.has(targetArn)) {
      const isResource = targetArn.startsWith('arn:');
      nodes.set(targetArn, isResource ? nodeAt(targetArn, emulator.topology) : subscriberNode(targetLabel, protocol));
    }
    lines.push({ from: nodes.get(producerArn)!.id, to: nodes.get(targetArn)!.id, kind: 'delivery' });
  }
  return { nodes: [...nodes.values()], lines };
}

function undeclaredNodes({ queues, topics }: Emulator): GraphNode[] {
  const deadLetterQueues = new Set([...queues.values()].map(({ deadLetterQueue }) => deadLetterQueue?.arn));
  return [...queues.values(), ...topics.values()]
    .filter(({ declared }) => !declared)
    .map(({ arn, label, fifo }): GraphNode => {
      const [kind, noun] = sortOf(arn);
      const caption = fifo ? `${noun}, FIFO` : noun;
      return { id: arn, arn, kind, caption, label, details: ['Not in the templates'], alarms: [] };
    });

  function sortOf(arn: string): [GraphNode['kind'], string] {
    if (topics.has(arn)) return ['topic', 'Topic'];
    return deadLetterQueues.has(arn) ? ['dead-letter-queue', 'Dead-letter queue'] : ['queue', 'Queue'];
  }
}

function undeclaredSubscriptions({ topics, paths }: Emulator): EmulatedSubscription[] {
  const all = [...topics.values()].flatMap(({ subscriptions }) => [...subscriptions.values()]);
  return all.filter(({ path }) => !paths.has(path.id));
}
