/** Something that runs on every replica, such as a server. Components start in order and stop in reverse. */
export interface Component {
  /** Resolves once it is up. The signal aborts if the manager is told to stop. */
  start(signal: AbortSignal): Promise<void>;
  stop(): Promise<void>;
}
