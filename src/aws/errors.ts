/** A request that AWS refuses. `code` is the error's name in the service's API model, such as `QueueDoesNotExist`. */
export class AwsError extends Error {
  constructor(
    readonly code: string,
    message: string,
    /** The error's other members in the API model. */
    readonly members?: object,
  ) {
    super(message);
    this.name = code;
  }
}

/** A FIFO queue or topic refuses a message that lacks one of its ids. */
export class MissingFifoId extends AwsError {
  constructor(
    readonly id: 'groupId' | 'deduplicationId',
    { code, message }: AwsError,
  ) {
    super(code, message);
  }
}

/** SNS's usual way of refusing a parameter. */
export class InvalidSnsParameter extends AwsError {
  constructor(readonly detail: string) {
    super('InvalidParameter', `Invalid parameter: ${detail}`);
  }
}

/** Input that we cannot use. The message names the place, the cause and the fix; the CLI prints it and exits with 2. */
export class InputError extends Error {
  public readonly name = 'InputError';
  /** The message, line by line. A line break inside one of these comes from the input, and is not ours. */
  public readonly lines: readonly string[];

  /** @param items A list that follows the message, one to a line. */
  constructor(message: string, items: readonly string[] = []) {
    const lines = [message, ...items.map((item) => `  ${item}`)];
    super(lines.join('\n'));
    this.lines = lines;
  }
}
