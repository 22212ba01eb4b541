import type { ClientOptions, KubeObject, Resource } from '@yurt/kube';

export interface LeaderRecord {
  /** Empty when the lock is free. */
  readonly holder: string;
  readonly leaseDurationSeconds: number;
  /** Milliseconds since the epoch on the holder's clock, so never to be compared with ours. */
  readonly acquiredAt?: number;
  readonly renewedAt?: number;
  readonly transitions: number;
}

export interface LockState {
  readonly record: LeaderRecord;
  /** Differs whenever the stored record does, and not for other changes to its object. */
  readonly fingerprint: string;
}

/** A lock must call `fence` at the last moment before each write. */
export type CallOptions = Pick<ClientOptions, 'signal' | 'timeoutMs' | 'fence'>;

export interface LockSubject {
  readonly resource: Resource;
  readonly metadata: KubeObject['metadata'];
}

/** Somewhere to keep a record with compare-and-swap. An instance serves one elector. */
export interface Lock {
  /** Undefined when the lock does not exist. */
  read(options: CallOptions): Promise<LockState | undefined>;
  /** Creates or replaces the record. Fails if the lock has changed since this instance last read or wrote it. */
  write(record: LeaderRecord, options: CallOptions): Promise<void>;
  /** Reports changes after the last read, until the signal aborts or the watch ends. Without it, standbys poll. */
  watch?(onChange: (state: LockState | undefined) => void, signal: AbortSignal): Promise<void>;
  /** The objects behind the lock as last read or written, for recording events on. */
  subjects(): LockSubject[];
}
