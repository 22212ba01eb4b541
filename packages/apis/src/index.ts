export * from './autonomy.ts';
export * from './daemon-sets.ts';
export * from './names.ts';
export * from './node-pools.ts';
export * from './nodes.ts';
export * from './pod-conditions.ts';
export * from './pods.ts';
export * from './pool-attributes.ts';
