import { KubeClient, loadCredentials, Transport, whenAborted } from '@yurt/kube';
import {
  answerScrape,
  buildInfo,
  countRequests,
  createRegistry,
  formatListenAddress,
  Health,
  type Logger,
  type TextReply,
} from '@yurt/runtime';
import { commonFlags, loggerFor, stopOnSignals } from '@yurt/runtime/cli';
import { CloudLink } from './cloud-link.ts';
import { Guard, readToken } from './guard.ts';
import { Manifests } from './manifests.ts';
import { addGauges, createCounters } from './metrics.ts';
import { NodePods } from './node-pods.ts';
import { openApiDocument } from './openapi.ts';
import { plain, success, type Reply } from './reply.ts';
import { Saver } from './saver.ts';
import { OtaServer } from './server.ts';
import type { Settings } from './settings.ts';
import { StateFile } from './state-file.ts';
import { Updater } from './updater.ts';

const WRITE_TIMEOUT_MS = 10_000;

/** Serves until a signal or a failure, and gives the exit code. */
export async function run(settings: Settings): Promise<number> {
  const { flags, ...values } = settings;
  const log = loggerFor(flags);
  const stop = stopOnSignals(log);
  log.info({ version: buildInfo.version, node: settings.node }, 'starting');
  if (flags.get(commonFlags.verbosity) >= 1) log.info({ flags: values }, 'flag values');
  try {
    await serve(settings, log, stop);
  } catch (err) {
    log.fatal({ err }, 'exiting');
    return 1;
  }
  log.info('stopped');
  return 0;
}

/** The composition root. Nothing here waits for the cloud. */
async function serve(settings: Settings, log: Logger, stop: AbortSignal): Promise<void> {
  const { node, address, tokenFile, stateDir, heartbeat } = settings;
  const guard = new Guard(address.host, tokenFile && (await readToken(tokenFile)));
  const credentials = await loadCredentials({ kubeconfig: settings.kubeconfig });
  const stateFile = new StateFile(stateDir, node, log);
  const saved = await stateFile.load();

  const registry = createRegistry('yurt-ota');
  const counters = createCounters(registry);
  const observe = countRequests(registry);
  const [requests, watches] = [new Transport(credentials, { observe }), new Transport(credentials, { observe })];
  const identity = { userAgent: `yurt-ota/v${buildInfo.version}`, fieldManager: 'yurthub-ota' };
  const client = new KubeClient(requests, { ...identity, timeoutMs: WRITE_TIMEOUT_MS });

  const link: CloudLink = new CloudLink({
    ...heartbeat,
    client,
    log,
    lastContact: saved?.lastContact,
    onLost() {
      // These connections may be dead without knowing it. A list is left alone: on a thin link it may be the cause.
      requests.close();
      if (pods.isCurrent) watches.close();
      // The time of the last contact must outlive a power cut during the outage.
      if (pods.isKnown) saver.request();
    },
  });
  const pods: NodePods = new NodePods({
    node,
    client: new KubeClient(watches, identity),
    log,
    saved: saved?.pods,
    onChange: () => saver.request(),
    onTrouble: () => void link.check(),
  });
  const saver = new Saver(async () => {
    try {
      await stateFile.save(pods.podList(), link.lastContact);
      counters.saves.inc({ result: 'success' });
      return true;
    } catch (err) {
      log.error({ err }, 'cannot save the pod list; trying again later');
      counters.saves.inc({ result: 'error' });
      return false;
    }
  }, settings.saveIntervalMs);
  addGauges(registry, link, pods);

  const manifests = new Manifests(settings.manifestDir, stateDir);
  const updater = new Updater({ node, client, readTimeoutMs: heartbeat.timeoutMs, link, manifests, pods, log });
  const health = new Health();
  health.readiness.set('pods', () => (pods.isKnown ? undefined : 'there is no pod list yet, saved or live'));
  const server = new OtaServer({
    guard,
    log,
    onAnswer: (route, code) => counters.requests.inc({ route: route?.path ?? 'other', code }),
    handlers: {
      pods: () => success(pods.podList()),
      async status() {
        const online = await link.isOnline();
        return success(JSON.stringify({ node, online, lastContact: link.lastContact, pods: pods.summaries() }));
      },
      update: ({ pod }) => updater.update(pod),
      pull: ({ pod }) => updater.pull(pod),
      health: ({ url }) => toReply(health.answer(url)),
      metrics: async ({ url }) => toReply(await answerScrape(registry, url)),
      openapi: () => success(JSON.stringify(openApiDocument)),
    },
  });

  log.info({ address: formatListenAddress(await server.start(address)) }, 'serving the OTA API');
  const following = pods.run(stop);
  // A check that is under way is not worth waiting for.
  await Promise.race([link.run(stop), whenAborted(stop)]);
  await Promise.all([following, server.stop()]);
  if (pods.isKnown && link.lastContact !== saved?.lastContact) saver.request();
  await saver.close();
}

function toReply(reply: TextReply = { status: 404, body: '' }): Reply {
  return plain(reply.status, reply.body, reply.contentType ? { 'Content-Type': reply.contentType } : {});
}
