export * from './names.ts';
export * from './nodes.ts';
export * from './pods.ts';
