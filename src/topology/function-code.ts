/** What a template says of a function's code. Paths are absolute, and nothing has looked at whether they exist. */
export interface FunctionCode {
  /** Such as `nodejs22.x`. Empty for a container image. */
  readonly runtime: string;
  readonly handler: string;
  readonly content: DeclaredContent;
  readonly layers: readonly DeclaredContent[];
}

/** The code of a function or a layer. */
export interface DeclaredContent {
  /** The logical ID of the function or the layer, or the ARN of a layer from outside the templates. */
  readonly name: string;
  /** The template that declares it. */
  readonly templateFile: string;
  readonly origin: CodeOrigin;
  /** How `sam build` is told to build it, such as `esbuild` or `makefile`. */
  readonly buildMethod?: string;
  readonly buildProperties: Readonly<Record<string, unknown>>;
}

export type CodeOrigin = Readonly<
  | { kind: 'inline'; text: string }
  | { kind: 'path'; path: string }
  /** An object in S3. A CDK asset has its hash in the key. */
  | { kind: 'object'; key: string }
  | { kind: 'image' }
  /** A layer that these templates do not declare. */
  | { kind: 'outside' }
>;
