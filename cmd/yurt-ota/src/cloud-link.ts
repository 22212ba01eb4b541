import { ApiError, pause, type KubeClient } from '@yurt/kube';
import type { Logger } from '@yurt/runtime';

export interface CloudLinkOptions {
  readonly client: KubeClient;
  readonly log: Logger;
  readonly intervalMs: number;
  readonly timeoutMs: number;
  /** From before this start. */
  readonly lastContact?: string;
  readonly onLost: () => void;
}

/** Refusals that only a working API server gives to a caller whom it knows. */
const SIGNS_OF_LIFE: ReadonlySet<number> = new Set([403, 429]);

/** Knows whether the API server answers. It asks, because a link that swallows packets looks like a quiet one. */
export class CloudLink {
  readonly #options: CloudLinkOptions;
  #isOnline?: boolean;
  #lastContact?: string;
  #checking?: Promise<void>;

  constructor(options: CloudLinkOptions) {
    this.#options = options;
    this.#lastContact = options.lastContact;
  }

  get lastContact(): string | undefined {
    return this.#lastContact;
  }

  /** Answers at once, except that it waits for the very first check. */
  async isOnline(): Promise<boolean> {
    if (this.#isOnline === undefined) await this.check();
    return this.#isOnline === true;
  }

  async run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      await this.check();
      await pause(this.#options.intervalMs, signal);
    }
  }

  /** Asks now, unless a check is under way. Never rejects. */
  check(): Promise<void> {
    this.#checking ??= this.#ask().finally(() => (this.#checking = undefined));
    return this.#checking;
  }

  /** A request went unanswered. */
  markLost(err: unknown): void {
    if (this.#isOnline === false) return;
    const wasOnline = this.#isOnline;
    this.#isOnline = false;
    this.#options.log.warn({ err }, 'offline: updates are refused until the API server answers');
    if (wasOnline) this.#options.onLost();
  }

  async #ask(): Promise<void> {
    const { client, timeoutMs, log } = this.#options;
    try {
      const operation = { verb: 'get', resource: '/version' };
      await client.request({ operation, method: 'GET', path: '/version', timeoutMs });
    } catch (error) {
      if (!(error instanceof ApiError && SIGNS_OF_LIFE.has(error.status))) return this.markLost(error);
    }
    if (!this.#isOnline) log.info('online');
    this.#isOnline = true;
    this.#lastContact = new Date().toISOString();
  }
}
