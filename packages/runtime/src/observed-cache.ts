import { Cache, type InformerStatus, type InformerTuning } from '@yurt/informer';
import { ApiError, CredentialsError, isExpired, resourceName, TransportError, type KubeClient } from '@yurt/kube';
import type { Logger } from 'pino';
import { Counter, Gauge, type Registry } from 'prom-client';

export interface ObservedCacheOptions {
  readonly client: KubeClient;
  readonly log: Logger;
  readonly registry: Registry;
  readonly tuning?: Partial<InformerTuning>;
}

const nameOf = ({ view }: InformerStatus): string => resourceName(view.resource);

/** The shared cache, with its troubles in the log and its health in metrics. */
export function createCache({ client, log, registry, tuning }: ObservedCacheOptions): Cache {
  const perResource = { labelNames: ['resource'] as const, registers: [registry] };
  const lists = new Counter({ name: 'yurt_cache_lists_total', help: 'Complete lists of a resource.', ...perResource });
  const failures = new Counter({
    name: 'yurt_cache_errors_total',
    help: 'Failed lists and watches of a resource, and objects that could not be handled.',
    ...perResource,
  });
  /** The trouble last reported for each informer, so that an outage is one line and not one per attempt. */
  const reported = new Map<InformerStatus, string>();

  const cache = new Cache(client, {
    ...tuning,
    observer: {
      listed(informer) {
        const resource = nameOf(informer);
        lists.inc({ resource });
        // A rate misses the first failure of a series that did not start at zero.
        failures.inc({ resource }, 0);
      },
      failed(informer, err) {
        const resource = nameOf(informer);
        failures.inc({ resource });
        const trouble = troubleOf(err);
        if (trouble === undefined) return log.error({ resource, err }, 'an object could not be handled');
        const isNews = !isExpired(err) && ![...reported.values()].includes(trouble);
        if (!isExpired(err)) reported.set(informer, trouble);
        log[isNews ? 'warn' : 'debug']({ resource, err }, 'cannot follow the API server; trying again');
      },
      stateChanged(informer) {
        const resource = nameOf(informer);
        if (informer.state === 'absent')
          log.warn({ resource }, 'the API server does not serve this resource; is its CRD installed?');
        if (informer.state !== 'fresh') return;
        log[reported.delete(informer) ? 'info' : 'debug']({ resource, objects: informer.size }, 'the cache is current');
      },
    },
  });

  const gauge = (name: string, help: string, measure: (informers: readonly InformerStatus[]) => number): Gauge =>
    new Gauge({
      name,
      help,
      ...perResource,
      collect() {
        this.reset();
        // A resource can be cached under several selectors.
        const served = cache.informers.filter(({ state }) => state !== 'absent');
        for (const resource of new Set(served.map(nameOf))) {
          this.set({ resource }, measure(served.filter((informer) => nameOf(informer) === resource)));
        }
      },
    });
  gauge('yurt_cache_objects', 'Objects in the cache.', (all) => all.reduce((sum, { size }) => sum + size, 0));
  gauge('yurt_cache_age_seconds', 'Time since the cache last heard from the API server.', (all) =>
    Math.max(...all.map(({ ageMs }) => ageMs / 1000)),
  );
  gauge('yurt_cache_fresh', '1 while the cache is current; at 0, the controllers that read it wait.', (all) =>
    Number(all.every(({ state }) => state === 'fresh')),
  );
  return cache;
}

/** Failures with one cause get one name. Only a 403 is about a particular resource. */
function troubleOf(error: unknown): string | undefined {
  if (error instanceof ApiError) return error.status === 403 ? error.operation.resource : String(error.status);
  return error instanceof TransportError || error instanceof CredentialsError ? error.name : undefined;
}
