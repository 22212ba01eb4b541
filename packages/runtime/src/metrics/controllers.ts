import type { InformerStatus } from '@yurt/informer';
import { resourceName } from '@yurt/kube';
import type { WorkQueue } from '@yurt/workqueue';
import { Counter, Gauge, Histogram, type Registry } from 'prom-client';

export type Result = 'success' | 'error' | 'requeue' | 'requeue_after';

const RESULTS: readonly Result[] = ['success', 'error', 'requeue', 'requeue_after'];
const RECONCILE_BUCKETS = [
  0.005, 0.01, 0.025, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.25, 1.5, 1.75, 2,
  2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9, 10, 15, 20, 25, 30, 40, 50, 60,
];
// Go multiplies its way up from 1e-8, and the rounding errors have become part of the series' names.
const QUEUE_BUCKETS = [
  1e-8, 1e-7, 1e-6, 9.999999999999999e-6, 9.999999999999999e-5, 0.001, 0.01, 0.1, 1, 10, 100, 1000,
];

/** What one controller reports. The first four are a work queue's observer. */
export interface ControllerMeter {
  added(): void;
  delayed(): void;
  started(waitedMs: number): void;
  finished(workedMs: number): void;
  reconciled(result: Result, tookMs: number): void;
  failedForGood(): void;
  panicked(): void;
}

/** What is read of one controller at each scrape. */
export interface ControllerState {
  readonly workers: number;
  readonly queue: () => WorkQueue;
  readonly required: readonly InformerStatus[];
}

/** Each controller's metrics, under controller-runtime's names where it has one. */
export class ControllerMetrics {
  readonly #states = new Map<string, ControllerState>();
  readonly #meter: (controller: string) => ControllerMeter;

  constructor(registry: Registry) {
    const registers = [registry];
    const ofController = ['controller'];
    const ofQueue = ['name', 'controller'];
    const counter = (name: string, help: string, labelNames: string[]): Counter =>
      new Counter({ name, help, labelNames, registers });
    const histogram = (name: string, help: string, labelNames: string[], buckets: number[]): Histogram =>
      new Histogram({ name, help, labelNames, buckets, registers });
    const states = this.#states;
    const gauge = (
      name: string,
      help: string,
      labelNames: string[],
      measure: (queue: WorkQueue, workers: number) => number,
    ): Gauge =>
      new Gauge({
        name,
        help,
        labelNames,
        registers,
        collect() {
          for (const [controller, { queue, workers }] of states) {
            this.labels(...labelNames.map(() => controller)).set(measure(queue(), workers));
          }
        },
      });

    gauge(
      'controller_runtime_max_concurrent_reconciles',
      'Workers that a controller has.',
      ofController,
      (_, workers) => workers,
    );
    gauge(
      'controller_runtime_active_workers',
      'Workers that are busy.',
      ofController,
      (queue) => queue.runningForMs().length,
    );
    gauge('workqueue_depth', 'Keys waiting for a worker.', ofQueue, (queue) => queue.depth);
    gauge('workqueue_unfinished_work_seconds', 'Time spent so far by all runs in progress.', ofQueue, (queue) =>
      queue.runningForMs().reduce((sum, ms) => sum + ms / 1000, 0),
    );
    gauge(
      'workqueue_longest_running_processor_seconds',
      'Age of the oldest run in progress.',
      ofQueue,
      (queue) => Math.max(0, ...queue.runningForMs()) / 1000,
    );
    new Gauge({
      name: 'yurt_resource_missing',
      help: '1 while a resource that a controller needs is not served, as when its CRD is missing.',
      labelNames: ['resource'],
      registers,
      collect() {
        for (const { view, state } of [...states.values()].flatMap(({ required }) => required)) {
          this.set({ resource: resourceName(view.resource) }, Number(state === 'absent'));
        }
      },
    });
    const total = counter('controller_runtime_reconcile_total', 'Reconciles, by result.', ['controller', 'result']);
    const errors = counter('controller_runtime_reconcile_errors_total', 'Reconciles that failed.', ofController);
    const terminal = counter(
      'controller_runtime_terminal_reconcile_errors_total',
      'Failures that are not retried.',
      ofController,
    );
    const panics = counter('controller_runtime_reconcile_panics_total', 'Failures caused by a bug.', ofController);
    const time = histogram(
      'controller_runtime_reconcile_time_seconds',
      'Time per reconcile.',
      ofController,
      RECONCILE_BUCKETS,
    );
    const adds = counter('workqueue_adds_total', 'Keys queued, not counting those already waiting.', ofQueue);
    const retries = counter('workqueue_retries_total', 'Keys queued with a delay.', ofQueue);
    const waited = histogram(
      'workqueue_queue_duration_seconds',
      'Time that a key waited for a worker.',
      ofQueue,
      QUEUE_BUCKETS,
    );
    const worked = histogram(
      'workqueue_work_duration_seconds',
      'Time that a worker held a key.',
      ofQueue,
      QUEUE_BUCKETS,
    );

    this.#meter = (controller) => {
      const queue = { name: controller, controller };
      for (const result of RESULTS) total.inc({ controller, result }, 0);
      for (const each of [errors, terminal, panics]) each.inc({ controller }, 0);
      for (const each of [adds, retries]) each.inc(queue, 0);
      for (const each of [waited, worked]) each.zero(queue);
      time.zero({ controller });
      return {
        added: () => adds.inc(queue),
        delayed: () => retries.inc(queue),
        started: (waitedMs) => waited.observe(queue, waitedMs / 1000),
        finished: (workedMs) => worked.observe(queue, workedMs / 1000),
        reconciled(result, tookMs) {
          total.inc({ controller, result });
          time.observe({ controller }, tookMs / 1000);
          if (result === 'error') errors.inc({ controller });
        },
        failedForGood: () => terminal.inc({ controller }),
        panicked: () => panics.inc({ controller }),
      };
    };
  }

  /** Starts a controller's series at zero. */
  register(controller: string, state: ControllerState): ControllerMeter {
    this.#states.set(controller, state);
    return this.#meter(controller);
  }
}
