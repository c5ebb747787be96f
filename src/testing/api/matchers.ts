import type { TopicHandle } from './handles';
import type { ConfigOptions } from './inputs';

/** How many messages, or their bodies in order. A body that is not a string is compared with the message's JSON. */
export type ExpectedMessages = number | readonly unknown[];

export interface QueueCheckOptions extends ConfigOptions {
  /** The least severity that fails. @default the settings' `failOn` if that is a severity, or 'error' */
  readonly failOn?: 'error' | 'warning' | 'info';
  /** Whether anything that could not be checked fails too. @default as the settings say, or false */
  readonly failOnNotChecked?: boolean;
  /** Whether a scope that has no queue or topic passes. @default false */
  readonly allowEmpty?: boolean;
  /** A file written by `cdk-safe-queues check --write-baseline`, whose findings are set aside. */
  readonly baselineFile?: string;
}

/** Where a matcher takes a count or bodies, leaving them out means "at least one". */
export interface SafeQueueMatchers<R> {
  /**
   * The queue's consumers finished with so many messages, or with these bodies in this order. Each repeat counts.
   * Code that uses the SDK finishes a message by deleting it.
   */
  toHaveProcessed(expected?: ExpectedMessages): R;
  /** The queue's consumers finished with so many messages, or with these, more than once. */
  toHaveProcessedTwice(expected?: ExpectedMessages): R;
  /** The queue moved so many messages, or these, to its dead-letter queue. */
  toHaveDeadLettered(expected?: ExpectedMessages): R;
  /** So many of the queue's messages, or these, outlived its retention period. */
  toHaveExpired(expected?: ExpectedMessages): R;
  /** The queue holds nothing, hidden or not. */
  toBeDrained(): R;
  /** The alarm went to ALARM at some time. */
  toHaveFired(): R;
  /**
   * The alarm, or any alarm of the emulation, went to ALARM and told someone: this topic or subscriber, if given.
   * A topic with no subscriber counts only if it is given.
   */
  toHavePaged(who?: string | TopicHandle): R;
  /** Messages of the emulation expired, were dropped on their way to a target, or were given up on by a function. */
  toHaveLostMessages(count?: number): R;
  /** The static rules find no error in this app, stack or construct. */
  toPassQueueChecks(options?: QueueCheckOptions): R;
}

/** What a matcher gives to the test runner. */
export interface MatcherResult {
  readonly pass: boolean;
  readonly message: () => string;
}

/** A matcher as `expect.extend` takes it. Each runner has a `this` of its own. */
export type CustomMatcher = (this: any, received: unknown, ...expected: any[]) => MatcherResult;

declare global {
  namespace jest {
    interface Matchers<R> extends SafeQueueMatchers<R> {}
  }
}

declare module 'expect' {
  interface Matchers<R> extends SafeQueueMatchers<R> {}
}
