import { JsonObject } from '../../common/json';

/** The runtimes that start alike. `provided` is any executable that speaks Lambda's Runtime API. */
export type RuntimeFamily = 'node' | 'python' | 'java' | 'provided';

export type CodeSource = Readonly<
  | { kind: 'folder'; path: string }
  /** A zip or a jar. */
  | { kind: 'archive'; path: string }
  | { kind: 'inline'; text: string }
  /** The sources of a Go program, and the folder of its module. */
  | { kind: 'go'; path: string; module: string }
  /** The sources of a Java function, with their `pom.xml`. */
  | { kind: 'maven'; path: string }
  /** Sources that `sam build` would bundle. `esbuild` is the path of the project's own copy. */
  | { kind: 'esbuild'; path: string; properties: JsonObject; esbuild: string }
>;

export interface LocatedLayer {
  readonly source: CodeSource;
  /** The folder of `/opt` that `sam build` would move it into. Empty when it has its final layout. */
  readonly prefix: string;
}

/** A function's code, found on this machine. */
export interface LocatedCode {
  readonly family: RuntimeFamily;
  readonly runtime: string;
  readonly handler: string;
  readonly source: CodeSource;
  readonly layers: readonly LocatedLayer[];
  /** The names of the layers that are not on this machine. */
  readonly missingLayers: readonly string[];
  /** It and its layers are all here, as they are deployed. No build will add packages to them. */
  readonly isComplete: boolean;
  /** What `sam build` made of a source folder. The source runs, and takes its dependencies from here. */
  readonly builtFolder?: string;
  /** Where the search for the project's SDK and interpreter starts. */
  readonly projectFolder: string;
  /** The files and folders that it comes from. */
  readonly watchPaths: readonly string[];
}
