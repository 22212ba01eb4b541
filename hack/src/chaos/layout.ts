import { nodeNames } from '@yurt/testing';

/** Where a node stands in the DaemonSet's policy. */
export interface Site {
  readonly node: string;
  readonly pool: string;
  /** Counted from 0. */
  readonly wave: number;
  /** Its pool has a window that is always open, which overrides the DaemonSet's. */
  readonly hasOwnWindow: boolean;
}

export const BUDGET = 4;
export const POOL_BUDGET = 2;
const POOL_SIZE = 5;

/** Neighbours by name share a pool, so an updater that overlooks pools breaks their budget at once. */
export const SITES: readonly Site[] = nodeNames(30).map((node, index) => ({
  node,
  pool: `site-${Math.floor(index / POOL_SIZE)}`,
  wave: index % 8 === 0 ? 0 : 1,
  hasOwnWindow: Math.floor(index / POOL_SIZE) === 2,
}));
