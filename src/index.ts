import { requireSupportedCdk } from './constructs/private/cdk-version';

// This comes first, since the modules below load the CDK.
requireSupportedCdk();

export * from './constructs/backoff-redrive';
export * from './constructs/fan-out-topic/fan-out-topic';
export * from './constructs/fan-out-topic/subscription-options';
export * from './constructs/fifo-work-queue';
export * from './constructs/safe-queue/props';
export * from './constructs/priority-queue';
export * from './constructs/queue-alerts/queue-alerts';
export * from './constructs/queue-dashboard/queue-dashboard';
export * from './constructs/safe-queue/safe-queue';
export * from './constructs/safe-queue-adoption';
export * from './constructs/fargate-worker/fargate-worker';
export * from './constructs/fargate-worker/props';
export * from './constructs/idempotency-table';
export * from './nag/report';
export * from './nag/props';
export * from './nag/safe-queue-checks';
