import { realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { appAssemblyOf, ConstructTree } from './construct-tree';
import { userFrameOf } from './creation-stack';
import { errorInFile } from './document';
import { parseJsonDocument } from './json';
import { accessing, isFile, readDocument, readTextOfAnySize } from './read';
import { Constructs, StackInput } from './stack-input';
import { addTo } from '../../common/group-by';
import { Waiver } from '../../topology';
import { Fields, fieldsOf, isFields, listOf, textOf } from '../values';

/** A stack of a cloud assembly, whose files have not been read yet. */
export interface ListedStack {
  readonly file: string;
  read(): StackInput;
}

/** An assembly holds a file that is called `cdk.out`. A project holds a folder of that name. */
export function isAssembly(folder: string): boolean {
  return isFile(join(folder, 'manifest.json')) && isFile(join(folder, 'cdk.out'));
}

/**
 * The stacks of an assembly and of its stages. Reads only fields that every schema version has.
 *
 * @param seen The manifests that have been read so far, to notice a stage that leads back to one of them.
 */
export function listStacks(folder: string, seen = new Set<string>(), tree = treeOf(folder)): ListedStack[] {
  const manifest = join(folder, 'manifest.json');
  const real = accessing(manifest, () => realpathSync(manifest));
  if (seen.has(real)) {
    throw errorInFile(manifest, 'the assembly lists itself as a stage. Synthesize it again.');
  }
  seen.add(real);
  return Object.entries(fieldsOf(readJson(manifest).artifacts)).flatMap(([id, value]) => {
    const artifact = fieldsOf(value);
    const properties = fieldsOf(artifact.properties);
    if (artifact.type === 'cdk:cloud-assembly') {
      return listStacks(join(folder, textOf(properties.directoryName)), seen, tree);
    }
    if (artifact.type !== 'aws:cloudformation:stack') return [];
    const file = join(folder, textOf(properties.templateFile));
    return [{ file, read: () => readStack(folder, file, id, artifact, tree) }];
  });
}

/** Reads a manifest or a metadata file. These grow with the app, so the size limit for templates does not apply. */
export function readJson(file: string): Fields {
  return fieldsOf(parseJsonDocument(file, readTextOfAnySize(file)).body);
}

function treeOf(folder: string): ConstructTree {
  return new ConstructTree(appAssemblyOf(resolve(folder)));
}

function readStack(folder: string, file: string, id: string, artifact: Fields, tree: ConstructTree): StackInput {
  const [, account, region] = /^aws:\/\/(.+)\/(.+)$/.exec(textOf(artifact.environment)) ?? [];
  const name = textOf(fieldsOf(artifact.properties).stackName ?? id);
  const metadata = metadataOf(artifact, folder);
  return {
    document: readDocument(file),
    name,
    deployedAs: name,
    account: account === 'unknown-account' ? undefined : account,
    region: region === 'unknown-region' ? undefined : region,
    stage: resolve(folder),
    constructs: constructsOf(textOf(artifact.displayName ?? id), metadata, tree),
  };
}

/** Each construct's path with its metadata entries. CDK writes them into the manifest, or into a file beside it. */
function metadataOf({ metadata, additionalMetadataFile }: Fields, folder: string): [string, unknown][] {
  const inManifest = Object.entries(fieldsOf(metadata));
  if (typeof additionalMetadataFile !== 'string') return inManifest;
  return [...inManifest, ...Object.entries(readJson(join(folder, additionalMetadataFile)))];
}

function constructsOf(root: string, metadata: readonly [string, unknown][], tree: ConstructTree): Constructs {
  const paths = new Map<string, string[]>();
  const acknowledged = new Map<string, Waiver[]>();
  const traces = new Map<string, unknown>();
  for (const [absolutePath, entries] of metadata) {
    const path = absolutePath.slice(1);
    for (const { type, data, trace } of listOf(entries).filter(isFields)) {
      // Recent CDKs always record the first. Older ones record the second, and only under CDK_DEBUG.
      if (type === 'aws:cdk:creationStack') traces.set(path, data);
      if (type === 'aws:cdk:logicalId' && trace !== undefined) traces.set(path, trace);
      if (type === 'aws:cdk:logicalId') addTo(paths, textOf(data), path);
      if (type !== 'aws:cdk:acknowledged-rules') continue;
      for (const waiver of acknowledgements(fieldsOf(data))) addTo(acknowledged, path, waiver);
    }
  }
  const project = dirname(tree.folder);
  const codeOf: Constructs['codeOf'] = (path) => userFrameOf(path, traces, project);
  return { root, paths, acknowledged, tree, codeOf };
}

/** CDK puts `annotation::` before a rule's id if it has no prefix of its own. */
function acknowledgements(reasons: Fields): Waiver[] {
  return Object.entries(reasons)
    .map(([id, reason]) => ({ rule: id.replace(/^annotation::/i, ''), reason: textOf(reason).trim() }))
    .filter(({ reason }) => reason !== '');
}
