import { WebhookServer, WebhookUpkeep } from '@yurt/admission';
import type { Cache } from '@yurt/informer';
import { KubeClient, TokenBucket, Transport, type Credentials, type TransportOptions } from '@yurt/kube';
import { newIdentity } from '@yurt/leader-election';
import {
  answerScrape,
  buildInfo,
  countRequests,
  createCache,
  createRegistry,
  Health,
  Manager,
  TextServer,
  type Component,
  type ElectionOptions,
  type ListenAddress,
  type Logger,
  type TextRoutes,
} from '@yurt/runtime';
import type { Settings } from './command-line.ts';
import { Container, token } from './container.ts';
import { conversions } from './conversions.ts';
import { firstContact } from './first-contact.ts';
import { generalFlags } from './flags.ts';

const CREDENTIALS = token<Credentials>('credentials');
const LOG = token<Logger>('log');
const REGISTRY = token<ReturnType<typeof createRegistry>>('registry');
const IDENTITY = token<string>('identity');
const TRANSPORT_OPTIONS = token<TransportOptions>('transport options');
const TRANSPORT = token<Transport>('transport');
const LOCK_TRANSPORT = token<Transport>('lock transport');
const CLIENT_FOR = token<(name: string) => KubeClient>('client factory');
const CACHE = token<Cache>('cache');
const ELECTION = token<ElectionOptions | undefined>('election');
const HEALTH = token<Health>('health');
const WEBHOOKS = token<WebhookUpkeep>('webhooks');
const COMPONENTS = token<readonly Component[]>('components');
const MANAGER = token<Manager>('manager');

/** The composition root: the one place that knows how the parts fit together. */
export function composeManager(
  settings: Settings,
  credentials: Credentials,
  log: Logger,
  registry = createRegistry('yurt-manager'),
): Manager {
  const container = new Container();
  const { get } = container;
  container.provide(CREDENTIALS, () => credentials);
  container.provide(LOG, () => log);
  container.provide(REGISTRY, () => registry);
  container.provide(IDENTITY, () => newIdentity());
  provideClients(container, settings);
  provideWebhooks(container, settings);
  provideComponents(container, settings);
  container.provide(CACHE, () =>
    createCache({ client: get(CLIENT_FOR)('cache'), log: get(LOG), registry: get(REGISTRY) }),
  );
  container.provide(
    MANAGER,
    () =>
      new Manager({
        controllers: settings.controllers,
        flags: settings.flags,
        namespace: settings.flags.get(generalFlags.namespace),
        components: get(COMPONENTS),
        clientFor: get(CLIENT_FOR),
        cache: get(CACHE),
        election: get(ELECTION),
        log: get(LOG),
        registry: get(REGISTRY),
      }),
  );
  return get(MANAGER);
}

function provideClients(container: Container, { rateLimit, election }: Settings): void {
  const { get } = container;
  // With the identity in the user agent, an audit log tells which replica sent a request.
  const client = (transport: Transport, name: string): KubeClient =>
    new KubeClient(transport, {
      userAgent: `yurt-manager/v${buildInfo.version} (${encodeURIComponent(get(IDENTITY))})/${name}`,
      fieldManager: `yurt-manager/${name}`,
    });

  container.provide(TRANSPORT_OPTIONS, () => ({ observe: countRequests(get(REGISTRY)) }));
  container.provide(TRANSPORT, () => new Transport(get(CREDENTIALS), get(TRANSPORT_OPTIONS)));
  container.provide(CLIENT_FOR, () => (name) => {
    return client(get(TRANSPORT), name).with({ limiter: new TokenBucket(rateLimit) });
  });

  // A renewal never waits behind a controller, for a socket or for a token.
  container.provide(LOCK_TRANSPORT, () => new Transport(get(CREDENTIALS), get(TRANSPORT_OPTIONS)));
  container.provide(
    ELECTION,
    () => election && { ...election, identity: get(IDENTITY), client: client(get(LOCK_TRANSPORT), 'leader-election') },
  );
}

function provideWebhooks(container: Container, { flags, webhooks }: Settings): void {
  const { get } = container;
  const { enabled, address, ...upkeep } = webhooks;
  container.provide(WEBHOOKS, () => {
    const shared = { namespace: flags.get(generalFlags.namespace), log: get(LOG), registry: get(REGISTRY) };
    const client = get(CLIENT_FOR)('webhooks');
    const server = new WebhookServer({
      ...shared,
      webhooks: enabled,
      conversions,
      cache: get(CACHE),
      client,
      flags,
      address,
    });
    const convertedCrds = conversions.map(({ crd }) => crd);
    return new WebhookUpkeep({
      ...shared,
      ...upkeep,
      server,
      convertedCrds,
      client: get(CLIENT_FOR)('webhook-upkeep'),
    });
  });
}

function provideComponents(container: Container, { healthAddress, metricsAddress, webhooks }: Settings): void {
  const { get } = container;
  const serve = (purpose: string, address: ListenAddress | undefined, routes: TextRoutes): Component[] =>
    address ? [new TextServer({ purpose, address, routes, log: get(LOG) })] : [];

  container.provide(HEALTH, () => {
    const health = new Health();
    if (webhooks.enabled.length > 0) health.readiness.set('webhook-ready', () => get(WEBHOOKS).readinessProblem());
    return health;
  });
  container.provide(COMPONENTS, () => [
    ...serve('health probes', healthAddress, async (url) => get(HEALTH).answer(url)),
    ...serve('metrics', metricsAddress, (url) => answerScrape(get(REGISTRY), url)),
    firstContact(get(CLIENT_FOR)('start-up'), get(LOG).child({ server: get(CREDENTIALS).server.origin })),
    get(WEBHOOKS),
  ]);
}
