export * from './errors.ts';
export { kubeletAddressOf } from './location.ts';
export type { Registration } from './registration.ts';
export * from './registry.ts';
