import { EmulatedFunction } from './lambda/function';
import { Simulation } from './simulation';
import { HttpSubscribers } from './sns/http-subscribers';
import { EmulatedTopic } from './sns/topic';
import { EmulatedQueue } from './sqs/queue';
import { LAMBDA } from '../aws/limits';

/**
 * A simulation with its queues, topics and functions, by ARN. Those do not import this class: each declares the part of
 * it that it needs, such as `QueueWorld`.
 */
export class World extends Simulation {
  public readonly queues = new Map<string, EmulatedQueue>();
  public readonly topics = new Map<string, EmulatedTopic>();
  public readonly functions = new Map<string, EmulatedFunction>();
  public readonly unreservedConcurrency = { free: LAMBDA.accountConcurrency as number };
  public httpSubscribers?: HttpSubscribers;
}
