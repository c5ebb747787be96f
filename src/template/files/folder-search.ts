import { Dirent, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { isAssembly, listStacks } from './assembly';
import { TEMPLATE_EXTENSION } from './document';
import {
  filesIncludedBy,
  isService,
  isUnbuilt,
  projectFolderOf,
  SAM_FOLDER,
  SAM_TEMPLATE,
  SERVERLESS_FOLDER,
  SERVERLESS_TEMPLATE,
  toolConfiguredBy,
} from './projects';
import { accessing, isFile, isFolder, readTextOfAnySize } from './read';
import { hasServerlessVariables, recognise, TEMPLATE_NAME } from './recognise';
import { StackInput, standaloneStack } from './stack-input';
import { readTemplate } from './template-file';
import { unreadableFrom } from './unreadable';
import { PassedOver, PassOverReason, UnbuiltProject, Unreadable } from '../../common/file-account';
import { isInside } from '../../common/paths';
import { fieldsOf } from '../values';

/** Installed packages, and CDK's staged assets. */
const DEPENDENCIES = /^(node_modules|site-packages)$|^asset\./;
/** Tools such as SST and Amplify keep a cloud assembly this far down in a hidden folder. */
const HIDDEN_ASSEMBLY_DEPTH = 2;

/** One search of a folder for stacks. What goes wrong with one file is noted, and the search goes on. */
export class FolderSearch {
  public readonly stacks: StackInput[] = [];
  public readonly passedOver: PassedOver[] = [];
  public readonly unreadable: Unreadable[] = [];
  public readonly unbuilt: UnbuiltProject[] = [];

  /** By real path, so that no link leads round in a circle. */
  private readonly visited = new Set<string>();
  private readonly linkedFolders: string[] = [];
  private readonly serviceFolders: string[] = [];
  private readonly includedByServices = new Set<string>();

  constructor(
    root: string,
    private readonly isExcluded: (path: string) => boolean,
  ) {
    this.attempt(root, () => this.searchFolder(root));
    // Links come last, so that a folder is known by its own path if it has one here. The list grows meanwhile.
    for (const link of this.linkedFolders) {
      const leadsAbove = isInside(realpathSync(link), realpathSync(root));
      if (leadsAbove) this.passOver(link, 'copy');
      else this.attempt(link, () => this.searchFolder(link));
    }
  }

  private searchFolder(folder: string): void {
    const real = accessing(folder, () => realpathSync(folder));
    if (this.visited.has(real)) return this.passOver(folder, 'copy');
    this.visited.add(real);
    if (isAssembly(folder)) return this.readAssembly(folder);

    const entries = entriesOf(folder);
    const foundBefore = this.stacks.length;
    for (const { name } of entries) this.noteProject(join(folder, name));
    for (const entry of entries) {
      const path = join(folder, entry.name);
      this.attempt(path, () => this.visit(path, entry));
    }
    const has = (name: string): boolean => entries.some((entry) => entry.name === name);
    if (has(SERVERLESS_FOLDER)) this.readBuilt(join(folder, SERVERLESS_TEMPLATE), () => false);
    if (has(SAM_FOLDER)) {
      const hasSource = ['template.yaml', 'template.yml', 'template.json'].some(has);
      const sources = this.stacks.slice(foundBefore);
      const isCopy = (built: StackInput): boolean => hasSource || sources.some((each) => overlap(each, built));
      this.readBuilt(join(folder, SAM_TEMPLATE), isCopy);
    }
  }

  private visit(path: string, entry: Dirent): void {
    const { name } = entry;
    const isLink = entry.isSymbolicLink();
    if (!entry.isDirectory() && !(isLink && isFolder(path))) {
      if (TEMPLATE_EXTENSION.test(name) && !toolConfiguredBy(name)) this.visitFile(path);
    } else if (this.isExcluded(path)) {
      this.passOver(path, 'excluded');
    } else if (DEPENDENCIES.test(name)) {
      this.passOver(path, 'dependencies');
    } else if (name.startsWith('.')) {
      this.visitHidden(path, name);
    } else if (isLink) {
      this.linkedFolders.push(path);
    } else {
      this.searchFolder(path);
    }
  }

  private visitFile(file: string): void {
    if (this.isExcluded(file)) return this.passOver(file, 'excluded');
    if (!isFile(file)) {
      // A link in the place of a template must lead to one.
      if (TEMPLATE_NAME.test(basename(file))) accessing(file, () => statSync(file));
      return this.passOver(file, 'broken-link');
    }
    if (this.isServerlessSource(file)) return this.passOver(file, 'serverless-source');
    const found = recognise(file);
    if (found === 'unrendered') this.unbuilt.push({ path: file, tool: 'text-template' });
    else if (typeof found === 'string') this.passOver(file, found);
    else this.stacks.push(standaloneStack(found));
  }

  private visitHidden(folder: string, name: string): void {
    if (name === '.git' || name === SAM_FOLDER || name === SERVERLESS_FOLDER) return;
    const assemblies = assembliesIn(folder, HIDDEN_ASSEMBLY_DEPTH);
    if (assemblies.length === 0) this.passOver(folder, 'hidden');
    for (const assembly of assemblies) this.searchFolder(assembly);
  }

  private readAssembly(folder: string): void {
    for (const { file, read } of listStacks(folder)) {
      if (this.isExcluded(file)) this.passOver(file, 'excluded');
      else this.attempt(file, () => this.stacks.push(read()));
    }
  }

  /** Reads a tool's output, unless it only repeats a source, whose lines are the ones that the user edits. */
  private readBuilt(file: string, isCopy: (built: StackInput) => boolean): void {
    if (!isFile(file)) return;
    if (this.isExcluded(file)) return this.passOver(file, 'excluded');
    this.attempt(file, () => {
      const built = { document: readTemplate(file), name: basename(projectFolderOf(file)) };
      if (isCopy(built)) this.passOver(file, 'copy');
      else this.stacks.push(built);
    });
  }

  private noteProject(path: string): void {
    const tool = toolConfiguredBy(basename(path));
    if (tool === undefined || !isFile(path)) return;
    this.attempt(path, () => {
      if (tool === 'serverless') this.noteService(path);
      if (this.isExcluded(path)) this.passOver(path, 'excluded');
      else if (isUnbuilt({ path, tool })) this.unbuilt.push({ path, tool });
    });
  }

  private noteService(configuration: string): void {
    const text = readTextOfAnySize(configuration);
    if (!isService(text)) return TEMPLATE_EXTENSION.test(configuration) ? this.visitFile(configuration) : undefined;
    this.serviceFolders.push(resolve(configuration, '..'));
    for (const file of filesIncludedBy(configuration, text)) this.includedByServices.add(file);
  }

  /** Such a file can look like a template, but is only a piece of the one that the framework builds. */
  private isServerlessSource(file: string): boolean {
    if (this.includedByServices.has(resolve(file))) return true;
    const isInService = this.serviceFolders.some((folder) => isInside(folder, file));
    return isInService && /\.ya?ml$/i.test(file) && hasServerlessVariables(file);
  }

  private passOver(path: string, reason: PassOverReason): void {
    this.passedOver.push({ path, reason });
  }

  private attempt(path: string, step: () => unknown): void {
    try {
      step();
    } catch (error) {
      this.unreadable.push(unreadableFrom(path, error));
    }
  }
}

function entriesOf(folder: string): Dirent[] {
  const entries = accessing(folder, () => readdirSync(folder, { withFileTypes: true }));
  return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** A hidden folder that cannot be listed is passed over like any other. */
function assembliesIn(folder: string, depth: number): string[] {
  if (isAssembly(folder)) return [folder];
  if (depth === 0) return [];
  try {
    const subfolders = entriesOf(folder).filter((entry) => entry.isDirectory() && !DEPENDENCIES.test(entry.name));
    return subfolders.flatMap(({ name }) => assembliesIn(join(folder, name), depth - 1));
  } catch {
    return [];
  }
}

/** Whether most resources of the built template are in the source. A build may be older than its source. */
function overlap(source: StackInput, built: StackInput): boolean {
  const resourcesOf = ({ document }: StackInput): object => fieldsOf(fieldsOf(document.body).Resources);
  const ids = Object.keys(resourcesOf(built));
  return ids.filter((id) => Object.hasOwn(resourcesOf(source), id)).length > ids.length / 2;
}
