import { setMaxListeners } from 'node:events';
import type { Cache } from '@yurt/informer';
import {
  formatDuration,
  messageOf,
  onAbort,
  resourceName,
  whenAborted,
  type KubeClient,
  type Resource,
} from '@yurt/kube';
import type { Logger } from 'pino';
import type { Registry } from 'prom-client';
import type { Component } from './component.ts';
import type { Controller } from './controller.ts';
import { createCampaign, unopposed, type Campaign, type ElectionOptions, type Term } from './election.ts';
import { EventWriter } from './events.ts';
import type { FlagValues } from './flags.ts';
import { Inputs } from './inputs.ts';
import { ControllerMetrics } from './metrics/controllers.ts';
import { Runner } from './runner.ts';

export interface ManagerOptions {
  readonly controllers: readonly Controller[];
  readonly components?: readonly Component[];
  /** Called once for each controller and once for `events`, so that each can have its own name and rate limit. */
  readonly clientFor: (name: string) => KubeClient;
  readonly cache: Cache;
  readonly flags: FlagValues;
  readonly namespace: string;
  readonly log: Logger;
  readonly registry: Registry;
  /** Without one, controllers start at once. */
  readonly election?: ElectionOptions;
  readonly syncTimeoutMs?: number;
  /** How long runs in progress may go on after the signal to stop. */
  readonly drainTimeoutMs?: number;
}

/** How much longer than for the built-in resources the start waits for a list that neither arrives nor fails. */
const CUSTOM_SYNC_MS = 10_000;
/** A standby is waiting for the lock, which matters more than the last events. */
const EVENT_FLUSH_MS = 150;
/** More would not be written in that time anyway. */
const MAX_FLUSHED_EVENTS = 50;

/** Starts components, fills the cache, wins the lock and runs the controllers; stops in the opposite order. */
export class Manager {
  readonly #options: ManagerOptions;
  readonly #controllers: readonly { readonly controller: Controller; readonly inputs: Inputs }[];
  readonly #metrics: ControllerMetrics;
  readonly #campaign: Campaign;

  constructor(options: ManagerOptions) {
    const { controllers, cache, registry, election, log } = options;
    this.#options = options;
    this.#controllers = controllers.map((controller) => ({ controller, inputs: new Inputs(cache, controller.inputs) }));
    this.#metrics = new ControllerMetrics(registry);
    this.#campaign = election ? createCampaign(election, log, registry) : unopposed;
  }

  /** Resolves after a graceful stop. Rejects if it cannot start, and at once if it loses the lock. */
  async run(stop: AbortSignal): Promise<void> {
    const { components = [], cache } = this.#options;
    const started: Component[] = [];
    const finished = newController();
    let caching: Promise<void> | undefined;
    try {
      for (const component of components) {
        await component.start(stop);
        started.unshift(component);
      }
      caching = cache.run(finished.signal);
      await this.#syncCache(stop);
      await this.#lead(await this.#campaign(stop), stop);
    } catch (error) {
      if (!stop.aborted || error !== stop.reason) throw error;
    } finally {
      for (const component of started) await component.stop();
      finished.abort();
      await caching;
    }
  }

  async #syncCache(stop: AbortSignal): Promise<void> {
    const { cache, log, syncTimeoutMs = 120_000 } = this.#options;
    const syncing = (): Cache['informers'] => cache.informers.filter(({ state }) => state === 'syncing');
    const pending = (): Cache['informers'] => syncing().filter(({ view }) => !isCustom(view.resource));
    const startedAt = performance.now();
    const synced = await within(
      syncTimeoutMs,
      cache.until(() => pending().length === 0, stop),
    );
    if (synced) {
      // A custom resource can be unlistable for reasons of its own, such as its conversion. Only its readers wait on.
      await within(
        CUSTOM_SYNC_MS,
        cache.until(() => syncing().every(({ lastError }) => lastError), stop),
      );
      const late = syncing().map(({ view }) => resourceName(view.resource));
      if (late.length > 0) log.warn({ resources: late }, 'going on without custom resources that are not listed yet');
      return log.info({ tookMs: Math.round(performance.now() - startedAt) }, 'caches have synced');
    }

    const resources = pending().map(({ view }) => resourceName(view.resource));
    const cause = pending().find(({ lastError }) => lastError)?.lastError;
    const reason = cause ? `: ${messageOf(cause)}` : '';
    throw new Error(`cannot cache ${resources.join(', ')} within ${formatDuration(syncTimeoutMs)}${reason}`, { cause });
  }

  async #lead(term: Term, stop: AbortSignal): Promise<void> {
    const { clientFor, flags, namespace, log, registry, drainTimeoutMs = 30_000 } = this.#options;
    const stopping = newController();
    const aborting = newController();
    const fenced = (name: string): KubeClient => clientFor(name).with({ fence: term.fence, signal: aborting.signal });
    const events = new EventWriter(fenced('events'), log);
    const forgetStop = onAbort(stop, () => stopping.abort());
    const forgetLoss = onAbort(term.lost, () => {
      stopping.abort();
      aborting.abort(term.lost.reason);
    });

    try {
      term.announce(events, 'became leader');
      for (const component of this.#options.components ?? []) {
        component.lead?.({ fence: term.fence, signal: stopping.signal });
      }
      const runs = Promise.all(
        this.#controllers.map(({ controller, inputs }) =>
          new Runner(controller, {
            enabled: new Set(this.#controllers.map((each) => each.controller.name)),
            inputs,
            client: fenced(controller.name),
            events: events.recorder(controller.name),
            log: log.child({ controller: controller.name }),
            metrics: this.#metrics,
            stopping: stopping.signal,
            signal: aborting.signal,
            flags,
            namespace,
            registry,
          }).run(),
        ),
      );
      await Promise.race([whenAborted(stopping.signal), runs.then(() => whenAborted(stopping.signal))]);
      term.lost.throwIfAborted();

      log.info('stopping');
      if (!(await within(drainTimeoutMs, runs))) log.warn('cutting short the runs that are still in progress');
      term.lost.throwIfAborted();
      term.announce(events, 'stopped leading');
      if (events.backlog <= MAX_FLUSHED_EVENTS) await within(EVENT_FLUSH_MS, events.flush());
    } finally {
      forgetStop();
      forgetLoss();
      stopping.abort();
      aborting.abort();
      if (!term.lost.aborted) await term.release();
    }
  }
}

/** A CRD's group must have a dot, and those under k8s.io are reserved for Kubernetes. */
function isCustom({ group }: Resource): boolean {
  return group.includes('.') && !group.endsWith('.k8s.io');
}

/** For a signal that many requests and waits listen to at once. */
function newController(): AbortController {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  return controller;
}

/** Says whether `work` finished in time. It is not cancelled. */
function within(ms: number, work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms, false);
    work.then(() => resolve(true), reject).finally(() => clearTimeout(timer));
  });
}
