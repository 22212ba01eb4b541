/**
 * By default glibc gives each of V8's compiler threads an arena of its own, and raises its trim threshold after each
 * large free. The process then keeps the most that each thread ever used. Node cannot set these from within.
 */
export const ALLOCATOR_ENV: Readonly<Record<string, string>> = {
  MALLOC_ARENA_MAX: '1',
  // glibc's initial value. Setting it stops it from rising.
  MALLOC_TRIM_THRESHOLD_: '131072',
};
