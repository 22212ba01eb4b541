export * from './cache.ts';
export * from './informer.ts';
export type { ChangeListener, Index, Store } from './store.ts';
export * from './view.ts';
