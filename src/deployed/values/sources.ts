import { Value } from '../../aws/unknown';

/** What a stack takes from outside itself. Each answer is undefined until it has been fetched. */
export interface ValueSources {
  ssmValue(selector: string, region: string, asOf?: Date): Value<string> | undefined;
  /** Whether a stack that was read may have written a secret to this SSM parameter. */
  mayHoldSecret(ssmName: string): boolean;
  exported(name: string, region: string): Value<string> | undefined;
  stackOutput(stack: string, output: string, region: string): Value<string> | undefined;
}
