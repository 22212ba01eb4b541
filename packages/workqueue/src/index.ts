export * from './backoff.ts';
export * from './expectations.ts';
export * from './work-queue.ts';
