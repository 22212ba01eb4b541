export { createLock, LOCK_TYPES, lockResources, type LockOptions, type LockType } from './create-lock.ts';
export { LeaderElector, newIdentity, type ElectorOptions } from './elector.ts';
export type { ElectionObserver } from './candidate.ts';
export { LeadershipLostError, type Leadership } from './leadership.ts';
export type { CallOptions, LeaderRecord, Lock, LockState, LockSubject } from './lock.ts';
export { DEFAULT_TIMING, timingProblems, type Timing } from './timing.ts';
