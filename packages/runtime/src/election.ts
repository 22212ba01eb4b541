import type { KubeClient } from '@yurt/kube';
import { createLock, LeaderElector, type LockType } from '@yurt/leader-election';
import type { Logger } from 'pino';
import { Counter, Gauge, type Registry } from 'prom-client';
import type { EventWriter } from './events.ts';

export interface ElectionOptions {
  /** On connections of its own and with no rate limit, so that nothing delays a renewal. */
  readonly client: KubeClient;
  readonly type: LockType;
  readonly namespace: string;
  readonly name: string;
  readonly identity: string;
  readonly leaseDurationMs: number;
  readonly renewDeadlineMs: number;
  readonly retryPeriodMs: number;
}

/** The time during which this replica may write. */
export interface Term {
  readonly lost: AbortSignal;
  /** Throws once the term is over. */
  readonly fence: () => void;
  announce(events: EventWriter, what: 'became leader' | 'stopped leading'): void;
  /** Never fails: a lock that cannot be released runs out by itself. */
  release(): Promise<void>;
}

export type Campaign = (signal: AbortSignal) => Promise<Term>;

/** For a manager that runs without an election. */
export const unopposed: Campaign = async () => ({
  lost: new AbortController().signal,
  fence: () => undefined,
  announce: () => undefined,
  release: async () => undefined,
});

/** An election with its logs, metrics and events. */
export function createCampaign(options: ElectionOptions, parentLog: Logger, registry: Registry): Campaign {
  const { name, namespace, identity } = options;
  const log = parentLog.child({ lock: `${namespace}/${name}` });
  const perLock = { labelNames: ['name'], registers: [registry] };
  const leading = new Gauge({
    name: 'leader_election_master_status',
    help: '1 while this replica leads, else 0.',
    ...perLock,
  }).labels(name);
  const slowPath = new Counter({
    name: 'leader_election_slowpath_total',
    help: 'Renewals that had to read the lock first.',
    ...perLock,
  }).labels(name);
  leading.set(0);
  slowPath.inc(0);

  let lastFailure = '';
  const lock = createLock(options);
  const elector = new LeaderElector({
    ...options,
    lock,
    observer: {
      attemptFailed(err) {
        log[String(err) === lastFailure ? 'debug' : 'warn']({ err }, 'cannot take or renew the lock');
        lastFailure = String(err);
      },
      leaderChanged: (leader) => log.info({ leader }, 'the lock has a new holder'),
      slowPath: () => slowPath.inc(),
    },
  });

  return async (signal) => {
    log.info({ identity }, 'waiting to lead');
    const leadership = await elector.acquire(signal);
    leading.set(1);
    leadership.lost.addEventListener('abort', () => leading.set(0));
    return {
      lost: leadership.lost,
      fence: leadership.fence,
      announce(events, what) {
        log.info({ identity }, what);
        for (const { resource, metadata } of lock.subjects()) {
          events.recorder(identity).normal(resource, { metadata }, 'LeaderElection', `${identity} ${what}`);
        }
      },
      async release() {
        await leadership.release();
        leading.set(0);
      },
    };
  };
}
