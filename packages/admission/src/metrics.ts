import { Counter, Gauge, Histogram, type Registry } from 'prom-client';
import { CONVERSION_PATH } from './conversion.ts';
import type { Verdict } from './review.ts';

export type Outcome = Verdict['kind'] | 'converted';

const VERDICTS: readonly Outcome[] = ['allowed', 'patched', 'refused', 'failed'];
const CONVERSION_VERDICTS: readonly Outcome[] = ['converted', 'failed'];

/** controller-runtime's webhook metrics, and the verdicts, which its status codes do not tell. */
export class WebhookMetrics {
  readonly panics: Counter;
  readonly #requests: Counter;
  readonly #verdicts: Counter;
  readonly #latency: Histogram;
  readonly #inFlight: Gauge;

  constructor(registry: Registry, paths: readonly string[]) {
    const registers = [registry];
    this.#requests = new Counter({
      name: 'controller_runtime_webhook_requests_total',
      help: 'Webhook requests, by path and HTTP status.',
      labelNames: ['webhook', 'code'],
      registers,
    });
    this.#verdicts = new Counter({
      name: 'yurt_webhook_verdicts_total',
      help: 'Webhook requests, by path and verdict: allowed, patched, refused, converted, or failed when we could not judge or convert.',
      labelNames: ['webhook', 'verdict'],
      registers,
    });
    this.#latency = new Histogram({
      name: 'controller_runtime_webhook_latency_seconds',
      help: 'Time to answer a webhook request.',
      labelNames: ['webhook'],
      registers,
    });
    this.#inFlight = new Gauge({
      name: 'controller_runtime_webhook_requests_in_flight',
      help: 'Webhook requests that are being answered.',
      labelNames: ['webhook'],
      registers,
    });
    this.panics = new Counter({
      name: 'controller_runtime_webhook_panics_total',
      help: 'Webhook requests that hit a bug.',
      registers,
    });

    for (const webhook of paths) {
      for (const code of [200, 500]) this.#requests.inc({ webhook, code }, 0);
      for (const verdict of webhook === CONVERSION_PATH ? CONVERSION_VERDICTS : VERDICTS)
        this.#verdicts.inc({ webhook, verdict }, 0);
      this.#latency.zero({ webhook });
      this.#inFlight.set({ webhook }, 0);
    }
  }

  /** Gives the function to call with the answer. */
  begin(webhook: string): (code: number, verdict: Outcome) => void {
    const stopTimer = this.#latency.startTimer({ webhook });
    this.#inFlight.inc({ webhook });
    return (code, verdict) => {
      stopTimer();
      this.#inFlight.dec({ webhook });
      this.#requests.inc({ webhook, code });
      this.#verdicts.inc({ webhook, verdict });
    };
  }
}
