/** The time during which this replica leads. */
export interface Leadership {
  /** Throws once the lock is lost. For the client of every write that only a leader may make. */
  readonly fence: () => void;
  /** Aborts when the manager starts to stop, or loses the lock. */
  readonly signal: AbortSignal;
}

/** Something that runs on every replica, such as a server. Components start in order and stop in reverse. */
export interface Component {
  /** Resolves once it is up. The signal aborts if the manager is told to stop. */
  start(signal: AbortSignal): Promise<void>;
  /** Called when this replica starts to lead, if it ever does. */
  lead?(leadership: Leadership): void;
  stop(): Promise<void>;
}
