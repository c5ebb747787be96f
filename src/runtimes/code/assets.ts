import { readdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isFileAt, isFolderAt, objectInFile } from './folders';

interface AssetManifest {
  readonly files?: Readonly<Record<string, FileAsset>>;
}

interface FileAsset {
  readonly source?: { readonly path?: string };
  readonly destinations?: Readonly<Record<string, { readonly objectKey?: string }>>;
}

/** The local copy of an object that the template expects in S3, if the tool that wrote the template left one. */
export function localCopyOf(key: string, templateFile: string): string | undefined {
  const folder = dirname(templateFile);
  if (!isFolderAt(folder)) return undefined;
  // The Serverless Framework puts its packages beside the template.
  const packaged = join(folder, basename(key));
  if (basename(folder) === '.serverless' && isFileAt(packaged)) return packaged;

  const manifests = readdirSync(folder).filter((name) => name.endsWith('.assets.json'));
  // The stack's own manifest comes first. A nested stack has none, and is in its parent's.
  const own = basename(templateFile).replace(/\.template\.json$/, '.assets.json');
  for (const name of new Set([own, ...manifests])) {
    const { files = {} }: AssetManifest = objectInFile(join(folder, name));
    const asset = Object.values(files).find((each) => isUploadedAs(key, each));
    if (asset?.source?.path !== undefined) return resolve(folder, asset.source.path);
  }
  return undefined;
}

/** Only the last part of a key is compared, since a prefix may hold a value that is known only at deployment. */
function isUploadedAs(key: string, { destinations = {} }: FileAsset): boolean {
  return Object.values(destinations).some(({ objectKey }) => objectKey && basename(objectKey) === basename(key));
}
