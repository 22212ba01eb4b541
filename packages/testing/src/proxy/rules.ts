import { setMaxListeners } from 'node:events';

export interface ProxiedRequest {
  readonly method: string;
  /** Without the query. */
  readonly path: string;
  readonly query: Readonly<Record<string, string>>;
  readonly userAgent: string;
  readonly body: string;
  readonly isWatch: boolean;
  /** When it reached the proxy, in milliseconds since the epoch. */
  readonly time: number;
  /** Numbers the client's connection. */
  readonly connection: number;
  /** Undefined until it is answered. */
  status?: number;
}

/** Every field given must hold, so `{}` matches all. Text matches as a part of the path or user agent. */
export type Match =
  | {
      readonly method?: string;
      readonly path?: string | RegExp;
      readonly userAgent?: string | RegExp;
      readonly watch?: boolean;
      /** Any method but GET. */
      readonly write?: boolean;
    }
  | ((request: ProxiedRequest) => boolean);

export function matches(match: Match, request: ProxiedRequest): boolean {
  if (typeof match === 'function') return match(request);
  const { method = request.method, path = '', userAgent = '', watch = request.isWatch, write } = match;
  const isIn = (text: string, part: string | RegExp): boolean =>
    typeof part === 'string' ? text.includes(part) : text.search(part) >= 0;
  return (
    method === request.method &&
    watch === request.isWatch &&
    (write === undefined || write === (request.method !== 'GET')) &&
    isIn(request.path, path) &&
    isIn(request.userAgent, userAgent)
  );
}

export interface Answer {
  readonly status: number;
  /** In seconds. */
  readonly retryAfter?: number;
  /** Replaces the `Status` that the API server would send. */
  readonly body?: string;
}

/** At `response`, the API server has already carried the request out. */
export type Stage = 'request' | 'response';

export type Fault =
  | ({ readonly kind: 'answer' } & Answer)
  | { readonly kind: 'watch-error'; readonly status: number }
  | { readonly kind: 'hold'; readonly stage: Stage; readonly ms: number }
  | { readonly kind: 'drop'; readonly stage: Stage }
  | { readonly kind: 'lag'; readonly ms: number }
  | { readonly kind: 'split'; readonly bytes: number };

export interface Rule {
  /** How many requests it has caught. */
  readonly hits: number;
  /** Ends the rule, and lets go of whatever it holds. */
  release(): void;
}

export class ActiveRule implements Rule {
  readonly fault: Fault;
  readonly #match: Match;
  readonly #times: number;
  readonly #released = new AbortController();
  #hits = 0;

  constructor(match: Match, fault: Fault, times = Infinity) {
    this.fault = fault;
    this.#match = match;
    this.#times = times;
    // Each request that it holds listens to the signal.
    setMaxListeners(0, this.released);
  }

  get hits(): number {
    return this.#hits;
  }

  get released(): AbortSignal {
    return this.#released.signal;
  }

  /** Says whether the rule applies to this request, and counts it if so. */
  claim(request: ProxiedRequest): boolean {
    if (this.released.aborted || this.#hits >= this.#times || !matches(this.#match, request)) return false;
    this.#hits++;
    return true;
  }

  release(): void {
    this.#released.abort();
  }
}

const REASONS: Readonly<Record<number, string>> = {
  401: 'Unauthorized',
  403: 'Forbidden',
  404: 'NotFound',
  409: 'Conflict',
  410: 'Expired',
  422: 'Invalid',
  429: 'TooManyRequests',
  500: 'InternalError',
  503: 'ServiceUnavailable',
  504: 'Timeout',
};

export function statusObject(code: number): object {
  const message = 'injected by the fault proxy';
  return { apiVersion: 'v1', kind: 'Status', metadata: {}, status: 'Failure', code, reason: REASONS[code], message };
}

export function errorEvent(code: number): string {
  return `${JSON.stringify({ type: 'ERROR', object: statusObject(code) })}\n`;
}
