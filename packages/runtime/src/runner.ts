import {
  isAlreadyExists,
  isConflict,
  keyOf,
  refOfKey,
  whenAborted,
  type KubeClient,
  type KubeObject,
} from '@yurt/kube';
import { WorkQueue, type Outcome } from '@yurt/workqueue';
import { failuresOf } from './attempt-all.ts';
import { TerminalError, type Context, type Controller, type Environment } from './controller.ts';
import type { EventRecorder } from './events.ts';
import { StaleCacheError, type Inputs } from './inputs.ts';
import { isBug } from './log.ts';
import { runLoops } from './loops.ts';
import type { ControllerMeter, ControllerMetrics, Result } from './metrics/controllers.ts';

export interface RunnerOptions extends Omit<Environment, 'cache'> {
  readonly inputs: Inputs;
  readonly client: KubeClient;
  readonly events: EventRecorder;
  readonly metrics: ControllerMetrics;
  /** Aborts when no further run may start. */
  readonly stopping: AbortSignal;
  /** Aborts when runs in progress must end too. */
  readonly signal: AbortSignal;
}

/** One controller's loop: changes become keys, and keys become runs, with back-off, metrics and logs. */
export class Runner {
  readonly #controller: Controller;
  readonly #inputs: Inputs;
  readonly #stopping: AbortSignal;
  readonly #context: Context<unknown>;
  readonly #meter: ControllerMeter;
  readonly #queue: WorkQueue;
  readonly #background = new Set<Promise<unknown>>();

  constructor(controller: Controller, { inputs, metrics, stopping, client, events, signal, ...rest }: RunnerOptions) {
    const environment = { ...rest, cache: inputs };
    const concurrency = Math.max(1, controller.workers ? rest.flags.get(controller.workers) : 1);
    this.#controller = controller;
    this.#inputs = inputs;
    this.#stopping = stopping;
    this.#context = {
      ...environment,
      client: client.with({ signal, fence: () => inputs.assertFresh() }),
      events,
      signal,
      state: controller.state?.(environment),
      inBackground: (work) => {
        const owned: Promise<unknown> = work
          .catch((err: unknown) => rest.log.error({ err }, 'background work failed'))
          .finally(() => this.#background.delete(owned));
        this.#background.add(owned);
      },
    };
    this.#meter = metrics.register(controller.name, {
      workers: concurrency,
      queue: () => this.#queue,
      required: inputs.required,
    });
    this.#queue = new WorkQueue({ concurrency, observer: this.#meter, work: (key) => this.#work(key) });
  }

  /** Resolves when it has been told to stop and its runs have ended. */
  async run(): Promise<void> {
    const { log } = this.#context;
    const waitingFor = this.#inputs.unreliable;
    if (waitingFor.length > 0) log.warn({ resources: waitingFor }, 'the controller waits for its resources');
    if (!(await this.#untilFresh())) return;

    const subscriptions = this.#subscribe();
    for (const key of this.#controller.startKeys ?? []) this.#queue.add(key, { priority: 'low' });
    this.#queue.start();
    log.info('the controller has started');
    const loops = runLoops(this.#controller.loops ?? [], this.#inputs, { ...this.#context, stopping: this.#stopping });
    await whenAborted(this.#stopping);
    for (const unsubscribe of subscriptions) unsubscribe();
    await Promise.all([this.#queue.drain(), loops]);
    await Promise.all(this.#background);
  }

  #subscribe(): (() => void)[] {
    const controller = this.#controller;
    const concerns = (object?: KubeObject): object is KubeObject =>
      object !== undefined && (controller.only?.(object) ?? true);
    const own = {
      source: controller.for,
      keys: (object: KubeObject) => (concerns(object) ? keyOf(object) : undefined),
      when: (before: KubeObject, after: KubeObject) =>
        concerns(before) !== concerns(after) || (controller.when?.(before, after) ?? true),
    };

    return [own, ...(controller.watches ?? [])].map((watch) => {
      const informer = this.#inputs.informer(watch.source);
      const wake = (object: KubeObject | undefined, priority?: 'low'): void => {
        if (!object) return;
        try {
          const keys = watch.keys(object, this.#inputs) ?? [];
          for (const key of typeof keys === 'string' ? [keys] : keys) this.#queue.add(key, { priority });
        } catch (err) {
          this.#context.log.error({ err, object: keyOf(object) }, 'cannot tell what a change affects');
        }
      };
      // What is already there goes behind real changes. Other sources can only add keys whose object is gone.
      if (watch === own || controller.gone) for (const object of informer.store.values()) wake(object, 'low');
      return informer.onChange((before, after) => {
        if (before && after && watch.when?.(before, after) === false) return;
        wake(before);
        wake(after);
      });
    });
  }

  async #work(key: string): Promise<Outcome> {
    // A plan made from a stale cache is never safe, so no run starts on one.
    if (!(await this.#untilFresh())) return { kind: 'done' };

    const context = { ...this.#context, log: this.#context.log.child({ key }) };
    const object = this.#inputs.of(this.#controller.for).get(key);
    const startedAt = performance.now();
    const conclude = (result: Result, outcome: Outcome): Outcome => {
      const tookMs = performance.now() - startedAt;
      this.#meter.reconciled(result, tookMs);
      context.log.trace({ result, tookMs }, 'reconciled');
      return outcome;
    };

    try {
      const requeue = await (object
        ? this.#controller.reconcile(object, context)
        : this.#controller.gone?.(refOfKey(key), context));
      return requeue ? conclude('requeue_after', { kind: 'again', ...requeue }) : conclude('success', { kind: 'done' });
    } catch (err) {
      const failures = failuresOf(err);
      if (context.signal.aborted || failures.every(isOvertaken)) {
        context.log.debug({ err }, 'the plan was overtaken by events');
        return conclude('requeue', { kind: 'retry' });
      }
      const terminal = failures.every((failure) => failure instanceof TerminalError);
      if (terminal) this.#meter.failedForGood();
      if (failures.some(isBug)) this.#meter.panicked();
      context.log.error(
        { err: failures.find(isBug) ?? err },
        terminal ? 'cannot reconcile' : 'cannot reconcile; trying again',
      );
      return conclude('error', { kind: terminal ? 'done' : 'retry' });
    }
  }

  /** False if it was told to stop first. */
  #untilFresh(): Promise<boolean> {
    return this.#inputs.untilFresh(this.#stopping).then(
      () => true,
      () => false,
    );
  }
}

/** The world moved while a run was under way. That is routine, and not an error. */
function isOvertaken(error: unknown): boolean {
  return isConflict(error) || isAlreadyExists(error) || error instanceof StaleCacheError;
}
