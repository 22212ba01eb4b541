import { Cache } from '@yurt/informer';
import { MutatingWebhookConfigurations, ValidatingWebhookConfigurations, type KubeClient } from '@yurt/kube';
import { createLogger, FlagValues } from '@yurt/runtime';
import { Registry } from 'prom-client';
import { WebhookServer, type WebhookServerOptions } from './server.ts';
import type { Webhook } from './webhook.ts';

const HOST = '127.0.0.1';

/** What is needed of a test's control plane. */
interface Cluster {
  readonly client: KubeClient;
  readonly authority: {
    readonly cert: string;
    issue(subject: { commonName: string; hosts: string[] }): Promise<{ readonly cert: string; readonly key: string }>;
  };
}

export interface ServedWebhooks {
  readonly server: WebhookServer;
  /** How the API server reaches a path of it. */
  clientConfig(path: string): { readonly url: string; readonly caBundle: string };
  stop(): Promise<void>;
}

/** Serves webhooks in this process, as `client`, and registers them. The API server takes a moment to start calling. */
export async function serveWebhooks(
  cluster: Cluster,
  options: Pick<WebhookServerOptions, 'client' | 'webhooks' | 'conversions'>,
): Promise<ServedWebhooks> {
  const cache = new Cache(options.client, { freeze: true });
  const server = new WebhookServer({
    ...options,
    cache,
    flags: new FlagValues(),
    namespace: 'kube-system',
    log: createLogger({ destination: { write() {} } }),
    registry: new Registry(),
    address: { host: HOST, port: 0 },
  });
  server.setCertificate(await cluster.authority.issue({ commonName: 'webhooks', hosts: [HOST] }));
  await server.start();
  const stopping = new AbortController();
  const caching = cache.run(stopping.signal);

  const served: ServedWebhooks = {
    server,
    clientConfig: (path) => ({
      url: `https://${HOST}:${server.address.port}${path}`,
      caBundle: btoa(cluster.authority.cert),
    }),
    async stop() {
      stopping.abort();
      await Promise.all([caching, server.stop()]);
    },
  };
  await register(cluster.client, options.webhooks, served);
  return served;
}

async function register(client: KubeClient, webhooks: readonly Webhook[], served: ServedWebhooks): Promise<void> {
  const entriesOf = (wanted: 'mutating' | 'validating') =>
    webhooks.flatMap(({ entries, resource: { group, version, plural }, failurePolicy }) =>
      entries
        .filter(({ kind }) => kind === wanted)
        .map(({ name, path, operations }) => ({
          name,
          failurePolicy,
          admissionReviewVersions: ['v1'],
          sideEffects: 'None',
          rules: [{ apiGroups: [group], apiVersions: [version], resources: [plural], operations }],
          clientConfig: served.clientConfig(path),
        })),
    );
  const metadata = { generateName: 'test-' };
  await client.create(MutatingWebhookConfigurations, { metadata, webhooks: entriesOf('mutating') });
  await client.create(ValidatingWebhookConfigurations, { metadata, webhooks: entriesOf('validating') });
}
