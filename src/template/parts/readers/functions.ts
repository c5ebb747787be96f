import { readDeadLetterRoutes, readInvokeDestinations } from './destinations';
import { readFunctionCode } from './function-code';
import { longestAwaitedExecution } from '../../../aws/lambda/durable-execution';
import { LAMBDA } from '../../../aws/limits';
import { Value } from '../../../aws/unknown';
import { LambdaFunction } from '../../../topology';
import { Entry } from '../catalog';
import { ReadContext, Readers } from '../context';
import { Property, whenKnown } from '../property';
const DEFAULT_MEMORY = 128;

export const FUNCTION_READERS: Readers = {
  'AWS::Lambda::Function': (entry, context) => [readFunction(entry, context), ...readDeadLetterRoutes(entry, context)],
  'AWS::Lambda::EventInvokeConfig': readInvokeDestinations,
};

function readFunction(entry: Entry, context: ReadContext): LambdaFunction {
  const { properties } = entry;
  const invokeConfig = context.catalog.invokeConfigOf(entry.arn)?.properties;
  return {
    ...context.mentions.resourceOf(entry),
    kind: 'function',
    timeout: properties.at('Timeout').number(LAMBDA.timeout.default),
    executionTimeout: readExecutionTimeout(properties),
    memorySize: properties.at('MemorySize').number(DEFAULT_MEMORY),
    architecture: properties.at('Architectures').items()[0]?.word('x86_64') ?? 'x86_64',
    reservedConcurrency: properties.at('ReservedConcurrentExecutions').number(undefined),
    roleArn: properties.at('Role').text(),
    environment: properties.at('Environment').at('Variables').texts(),
    code: () => readFunctionCode(entry, context.catalog),
    allowsRecursion: whenKnown(properties.at('RecursiveLoop').word('Terminate'), (setting) => setting === 'Allow'),
    asyncRetries: invokeConfig?.at('MaximumRetryAttempts').number(undefined),
    maximumEventAge: invokeConfig?.at('MaximumEventAgeInSeconds').number(undefined),
  };
}

/** How long a durable function may run. While a caller waits, Lambda caps that at the longest function timeout. */
function readExecutionTimeout(properties: Property): Value<number | undefined> {
  const isOnManagedInstances = properties.at('CapacityProviderConfig').isSet;
  const seconds = properties.at('DurableConfig').at('ExecutionTimeout').number(undefined);
  return typeof seconds === 'number' ? longestAwaitedExecution(seconds, isOnManagedInstances) : seconds;
}
