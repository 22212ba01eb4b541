import { NodePools, type NodePool } from '@yurt/apis';
import { ApiError, isConflict } from '@yurt/kube';
import type { Context } from '@yurt/runtime';

/** For `.catch`: shows on the pool what the API server refused, and passes the error on to be retried. */
export function reportOn(pool: NodePool, { events }: Context): (error: unknown) => never {
  return (error) => {
    if (error instanceof ApiError && !isConflict(error))
      events.warning(NodePools, pool, 'ReconcileError', error.message);
    throw error;
  };
}
