import { Informer } from '@yurt/informer';
import {
  formatDuration,
  ifUnchanged,
  isConflict,
  isForbidden,
  isNotFound,
  mergePatch,
  messageOf,
  onAbort,
  TokenBucket,
  type KubeClient,
} from '@yurt/kube';
import { attemptAll, formatListenAddress, type Component, type Leadership, type Logger } from '@yurt/runtime';
import { ExponentialBackoff, WorkQueue, type Outcome } from '@yurt/workqueue';
import { Counter, type Registry } from 'prom-client';
import { directoryStore } from '../certificates/directory.ts';
import { CertificateKeeper } from '../certificates/keeper.ts';
import { secretStore } from '../certificates/store.ts';
import type { WebhookServer } from '../server.ts';
import type { Destination } from './client-config.ts';
import { isCrd, targetsOf, type FoundTarget, type Target } from './targets.ts';

export interface UpkeepSettings {
  readonly store: 'secret' | 'directory';
  readonly directory: string;
  readonly secretName: string;
  readonly serviceName: string;
  /** Where the API server reaches us instead of through the Service. */
  readonly host?: string;
  /** Goes with `host`. The port that was bound, if absent. */
  readonly publicPort?: number;
}

export interface UpkeepTuning {
  /** The Secret is not watched, so this is how soon a change to it is seen. */
  readonly resyncMs: number;
  /** How long a new CA is published before it signs the certificate. */
  readonly settleMs: number;
  readonly startTimeoutMs: number;
}

export interface UpkeepOptions extends UpkeepSettings {
  /** Started once there is something to serve and a certificate to serve it with. */
  readonly server: WebhookServer;
  /** The names of the CRDs whose conversion the server answers. No other CRD is read. */
  readonly convertedCrds?: readonly string[];
  readonly client: KubeClient;
  readonly namespace: string;
  readonly log: Logger;
  readonly registry: Registry;
  readonly tuning?: Partial<UpkeepTuning>;
}

const DEFAULT_TUNING: UpkeepTuning = { resyncMs: 60_000, settleMs: 30_000, startTimeoutMs: 20_000 };
const KEY = 'webhooks';

const uidOf = ({ object }: FoundTarget): string => object.metadata.uid;

/** Runs the webhook server on every replica, and keeps the API server able to reach it and to trust it. */
export class WebhookUpkeep implements Component {
  readonly #options: UpkeepOptions;
  readonly #tuning: UpkeepTuning;
  readonly #paths: ReadonlySet<string>;
  readonly #targets: readonly Target[];
  readonly #keeper: CertificateKeeper;
  readonly #failures: Counter;
  readonly #stopping = new AbortController();
  /** Slows a quarrel with another writer, in which each write sets off the next. */
  readonly #writes = new TokenBucket({ perSecond: 1, burst: 20 });
  readonly #queue = new WorkQueue({
    concurrency: 1,
    backoff: new ExponentialBackoff({ baseMs: 50, maxMs: 5000 }),
    work: () => this.#work(),
  });
  #watching?: Promise<unknown>;
  #leadership?: Leadership;
  #isListening = false;
  /** Whether the cluster has a webhook configuration. Unknown before the first look. */
  #isInstalled?: boolean;
  /** The uids of the targets in which this replica has published its CA. */
  #published = new Set<string>();
  /** The uids of the configurations, which the start cannot do without. Unknown until the server listens. */
  #required?: readonly string[];
  #isPublished = false;
  #lacksCrdRights = false;
  /** Of the sync in progress. They are retried, but hold back neither the start nor readiness. */
  #crdFailures: unknown[] = [];
  #lastError?: unknown;
  #onSynced?: () => void;

  constructor(options: UpkeepOptions) {
    const { server, client, store, secretName, serviceName, namespace, log, registry } = options;
    const directory = directoryStore(options.directory);
    this.#options = options;
    this.#tuning = { ...DEFAULT_TUNING, ...options.tuning };
    this.#paths = new Set(server.paths);
    this.#targets = targetsOf(options.convertedCrds ?? []);
    this.#keeper = new CertificateKeeper({
      ...(store === 'secret'
        ? { store: secretStore(client, secretName, namespace), mirror: directory }
        : { store: directory }),
      host: options.host ?? `${serviceName}.${namespace}.svc`,
      serve: (pair) => server.setCertificate(pair),
      settleMs: this.#tuning.settleMs,
      log,
      registry,
    });
    this.#failures = new Counter({
      name: 'yurt_webhook_upkeep_errors_total',
      help: 'Failed attempts to keep the certificates and the webhook configurations current.',
      registers: [registry],
    });
  }

  async start(signal: AbortSignal): Promise<void> {
    const { client, log } = this.#options;
    const observer = { failed: (_: unknown, err: unknown) => log.debug({ err }, 'cannot watch; trying again') };
    this.#watching = Promise.all(
      this.#targets.map(({ changes }) => {
        const informer = new Informer(client, changes, { observer });
        informer.onChange(() => this.#queue.add(KEY));
        return informer.run(this.#stopping.signal);
      }),
    );
    this.#queue.add(KEY);
    this.#queue.start();
    try {
      await this.#firstSync(signal);
    } catch (error) {
      await this.stop();
      throw error;
    }
  }

  lead(leadership: Leadership): void {
    this.#leadership = leadership;
    this.#queue.add(KEY);
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.all([this.#queue.drain(), this.#watching]);
    if (this.#isListening) await this.#options.server.stop();
    this.#isListening = false;
  }

  /** A later failure to sync does not count: what was published still holds, and every replica would fail at once. */
  readinessProblem(): string | undefined {
    if (!this.#isPublished) return 'the CA is not published yet';
    return this.#isListening ? this.#options.server.readinessProblem() : undefined;
  }

  #firstSync(signal: AbortSignal): Promise<void> {
    const { log } = this.#options;
    const { startTimeoutMs } = this.#tuning;
    let cleanUp: () => void;
    return new Promise<void>((resolve, reject) => {
      this.#onSynced = resolve;
      const timer = setTimeout(() => {
        const cause = this.#lastError;
        if (this.#required?.every((uid) => this.#published.has(uid))) {
          log.warn({ err: cause }, 'conversion is not set up yet; starting without it');
          this.#isPublished = true;
          return resolve();
        }
        const reason = cause ? `: ${messageOf(cause)}` : '';
        reject(new Error(`cannot set up webhooks within ${formatDuration(startTimeoutMs)}${reason}`, { cause }));
      }, startTimeoutMs);
      const forget = onAbort(signal, () => reject(signal.reason));
      cleanUp = () => {
        clearTimeout(timer);
        forget();
      };
    }).finally(() => cleanUp());
  }

  async #work(): Promise<Outcome> {
    try {
      this.#crdFailures = [];
      await this.#sync();
      this.#isPublished = true;
      this.#onSynced?.();
      if (this.#crdFailures.length > 0) throw this.#crdFailures[0];
      this.#lastError = undefined;
      return { kind: 'again', afterMs: this.#tuning.resyncMs };
    } catch (err) {
      const failures: unknown[] = err instanceof AggregateError ? err.errors : [err];
      const isRoutine = this.#stopping.signal.aborted || failures.every(isConflict);
      const isNews = !isRoutine && messageOf(err) !== messageOf(this.#lastError);
      if (!isRoutine) this.#failures.inc();
      this.#lastError = err;
      this.#options.log[isNews ? 'warn' : 'debug']({ err }, 'cannot keep the webhooks current; trying again');
      return { kind: 'retry' };
    }
  }

  async #sync(): Promise<void> {
    const { signal } = this.#stopping;
    // Targets are read before the store, and written only if unchanged. So a replica can never replace a CA bundle
    // with one that is older.
    const found = await this.#findTargets();
    if (found.length === 0 && this.#paths.size === 0) return;
    if (this.#isInstalled && !this.#isListening) this.#isPublished = false;

    const renewed = await this.#keeper.refresh(signal).catch((error: unknown) => {
      // Without the chart there is no Secret either, and nobody to serve.
      if (this.#isInstalled || !(isNotFound(error) || isForbidden(error))) throw error;
    });
    if (!renewed) return;
    if (!this.#isListening) await this.#options.server.start();
    this.#isListening = true;
    const hasWritten = await this.#publish(found, renewed.material['ca-cert.pem']);
    // A new CA does not begin to settle while a CRD may still lack it.
    this.#keeper.published(renewed, hasWritten || this.#crdFailures.length > 0);
  }

  async #findTargets(): Promise<FoundTarget[]> {
    const { client, log } = this.#options;
    const bound = client.with({ signal: this.#stopping.signal });
    const results = await Promise.all(
      this.#targets.map((target) =>
        target.find(bound).catch((error: unknown) => {
          if (isCrd(target)) return this.#doWithoutCrd(error);
          // A manager that serves no webhook may run under a role that says nothing of them.
          if (this.#paths.size > 0 || !isForbidden(error)) throw error;
        }),
      ),
    );
    const found = results.flatMap((result) => result ?? []);
    const isInstalled = found.some((target) => !isCrd(target));
    if (!isInstalled && this.#isInstalled !== false && this.#paths.size > 0) {
      log.warn('no webhook configuration exists, so no webhook is called; install the chart');
    }
    this.#isInstalled = isInstalled;
    return found;
  }

  /**
   * Admission works without the CRD. A role from before the manager converted anything is not even a failure.
   * A conflict is soon over, so the start waits for that.
   */
  #doWithoutCrd(err: unknown): undefined {
    if (isConflict(err)) throw err;
    if (!isForbidden(err)) return void this.#crdFailures.push(err);
    const isNews = !this.#lacksCrdRights && this.#paths.size > 0;
    this.#lacksCrdRights = true;
    this.#options.log[isNews ? 'warn' : 'debug']({ err }, 'may not set up conversion; only stored API versions work');
  }

  /** Says whether anything was written. */
  async #publish(found: readonly FoundTarget[], bundle: string): Promise<boolean> {
    const { log } = this.#options;
    const { signal } = this.#stopping;
    const leadership = this.#leadership?.signal.aborted ? undefined : this.#leadership;
    const client = this.#options.client.with({ signal, fence: leadership?.fence });
    const destination = this.#destination(bundle);
    this.#required = found.filter((target) => !isCrd(target)).map(uidOf);
    this.#published = new Set(found.map(uidOf).filter((uid) => this.#published.has(uid)));
    let hasWritten = false;
    await attemptAll(
      found.map((target) => async () => {
        const { resource, object, plan } = target;
        const { name, uid } = object.metadata;
        // With no configuration, managers of several elections may share the cluster. Then none of them insists.
        const patch =
          leadership && this.#isInstalled
            ? plan(destination, this.#paths)
            : plan({ ...destination, yields: this.#published.has(uid) });
        if (patch) {
          await this.#writes.take(signal);
          const written = await client
            .patch(resource, object, mergePatch(ifUnchanged(object, patch)))
            .catch((error: unknown) => {
              if (!isCrd(target)) throw error;
              return this.#doWithoutCrd(error);
            });
          if (!written) return;
          hasWritten = true;
          log.info({ kind: resource.kind, name }, 'updated how the API server calls the webhooks');
        }
        this.#published.add(uid);
      }),
    );
    return hasWritten;
  }

  #destination(bundle: string): Destination {
    const { server, host, publicPort = server.address.port, serviceName, namespace } = this.#options;
    return {
      service: { name: serviceName, namespace },
      origin: host && `https://${formatListenAddress({ host, port: publicPort })}`,
      caBundle: Buffer.from(bundle).toString('base64'),
    };
  }
}
