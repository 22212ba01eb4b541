import {
  ClusterRoleBindings,
  ClusterRoles,
  ConfigMaps,
  Endpoints,
  isConflict,
  isForbidden,
  Leases,
  mergePatch,
  ref,
  toMicroTime,
} from '@yurt/kube';
import { eventually, startControlPlane, startFaultProxy, type ControlPlane } from '@yurt/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import {
  createLock,
  DEFAULT_TIMING,
  LeaderElector,
  LeadershipLostError,
  LOCK_TYPES,
  lockResources,
  type Leadership,
  type LockType,
} from '../src/index.ts';

const ANNOTATION = 'control-plane.alpha.kubernetes.io/leader';
const UNKNOWN = 'leaderelection.k8s.io/unknown';
const HOUR = 3_600_000;
const MICRO_TIME = expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z$/);

/** Renews often, and outlasts any hiccup of the machine. */
const STEADY = { leaseDurationMs: 600_000, renewDeadlineMs: 500_000, retryPeriodMs: 250 };
/** Never renews or polls within a test, so whatever happens came from the first attempt or the watch. */
const IDLE = { ...STEADY, retryPeriodMs: 300_000 };
const SHORT = { leaseDurationMs: 6000, renewDeadlineMs: 5000, retryPeriodMs: 250 };

let plane: ControlPlane;
beforeAll(async () => {
  plane = await startControlPlane();
});
afterAll(() => plane.stop());

/** A namespace for one test, and candidates for the lock in it that stop with the test. */
async function arena({ onTestFinished }, type: LockType = 'leases') {
  const namespace = await plane.createNamespace();
  const where = ref('lock', namespace);

  function contend(identity, { timing = STEADY, client = plane.client, as = type } = {}) {
    const lock = createLock({ type: as, client, namespace, name: 'lock' });
    // Not mocks: those are cleared whenever a concurrent test starts.
    const failures: unknown[] = [];
    const holders: string[] = [];
    const observer = { attemptFailed: (error) => failures.push(error), leaderChanged: (name) => holders.push(name) };
    const stop = new AbortController();
    const acquired = new LeaderElector({ ...timing, lock, identity, observer }).acquire(stop.signal);
    const candidate = {
      identity,
      failures,
      acquired,
      leadership: undefined as Leadership | undefined,
      sees: (holder) => eventually(() => expect(holders.at(-1)).toBe(holder)),
    };
    const settled = acquired.then(
      (leadership) => (candidate.leadership = leadership),
      () => undefined,
    );
    onTestFinished(async () => {
      stop.abort();
      await (await settled)?.release();
    });
    return candidate;
  }

  return {
    namespace,
    where,
    contend,
    lockAs: (as = type) => createLock({ type: as, client: plane.client, namespace, name: 'lock' }),
    lease: async () => (await plane.client.get(Leases, where)).spec!,
    createLease: (spec) => plane.client.create(Leases, { ...where, spec }),
    patchLease: (spec) => plane.client.patch(Leases, where, mergePatch({ spec })),
    createAnnotated: (text) =>
      plane.client.create(ConfigMaps, { metadata: { ...where.metadata, annotations: { [ANNOTATION]: text } } }),
  };
}

const recordOf = (holder) => ({ holder, leaseDurationSeconds: 600, transitions: 0, renewedAt: Date.now() });

/** Waits until the Lease has been kept renewed for this long. */
async function renewedFor(ms, lease) {
  const from = Date.parse((await lease()).renewTime);
  await eventually(async () => expect(Date.parse((await lease()).renewTime) - from).toBeGreaterThan(ms));
}

/** A client that may do only this on the resources of a lock type. */
async function clientAllowed(user, verbs, type) {
  const metadata = { name: user };
  const apiGroup = 'rbac.authorization.k8s.io';
  const rules = lockResources(type).map(({ group, plural }) => ({ apiGroups: [group], resources: [plural], verbs }));
  await plane.client.create(ClusterRoles, { metadata, rules });
  await plane.client.create(ClusterRoleBindings, {
    metadata,
    roleRef: { apiGroup, kind: 'ClusterRole', name: user },
    subjects: [{ apiGroup, kind: 'User', name: user }],
  });
  const client = await plane.connect(await plane.kubeconfigFor({ user }));
  await eventually(() => client.find(lockResources(type)[0]!, ref('absent', 'default')));
  return client;
}

describe.concurrent('on a real control plane', () => {
  it('shares one Lease with kube-controller-manager, in both directions', async (test) => {
    const { namespace, contend, lease } = await arena(test);
    const first = await contend('first', { timing: SHORT }).acquired;
    const go = await plane.startControllerManager({
      controllers: ['ttl'],
      args: [
        '--leader-elect=true',
        '--leader-elect-resource-name=lock',
        `--leader-elect-resource-namespace=${namespace}`,
        '--leader-elect-lease-duration=6s',
        '--leader-elect-renew-deadline=5s',
        '--leader-elect-retry-period=500ms',
        '--vmodule=leaderelection=4',
      ],
    });
    await go.waitForLine(/lock is held by first/);
    await renewedFor(7500, lease);
    expect(await lease()).toMatchObject({ holderIdentity: 'first', leaseTransitions: 0 });

    await first.release();
    await go.waitForLine(/successfully acquired lease/);
    const { holderIdentity } = await lease();
    const second = contend('second', { timing: SHORT });
    await second.sees(holderIdentity);
    await renewedFor(7500, lease);
    expect(await lease()).toMatchObject({ holderIdentity, leaseTransitions: 1 });

    await go.kill();
    const last = await lease();
    await second.acquired;
    const taken = await lease();
    expect(taken).toMatchObject({ holderIdentity: 'second', leaseTransitions: 2 });
    // The last renewal may have landed after our read of it, which only makes the gap longer.
    expect(Date.parse(taken.acquireTime!) - Date.parse(last.renewTime!)).toBeGreaterThanOrEqual(5990);
  });

  it('creates a missing Lease as client-go would', async (test) => {
    const { contend, lease } = await arena(test);
    await contend('us', { timing: DEFAULT_TIMING }).acquired;
    expect(await lease()).toEqual({
      holderIdentity: 'us',
      leaseDurationSeconds: 15,
      acquireTime: MICRO_TIME,
      renewTime: MICRO_TIME,
      leaseTransitions: 0,
    });
  });

  it('waits a whole duration for a Lease that was last renewed a day ago', async (test) => {
    const { contend, createLease, lease } = await arena(test);
    const renewTime = toMicroTime(Date.now() - 24 * HOUR);
    await createLease({ holderIdentity: 'gone', leaseDurationSeconds: 2, renewTime });
    const startedAt = performance.now();
    await contend('us', { timing: IDLE }).acquired;
    expect(performance.now() - startedAt).toBeGreaterThanOrEqual(2000);
    expect(await lease()).toMatchObject({ holderIdentity: 'us', leaseTransitions: 1 });
  });

  it.for([-HOUR, HOUR])('never takes a Lease that is renewed by a clock %d ms off', async (skew, test) => {
    const { contend, createLease, patchLease } = await arena(test);
    await createLease({ holderIdentity: 'skewed', leaseDurationSeconds: 5 });
    const us = contend('us');
    await us.sees('skewed');
    const until = performance.now() + 7500;
    await eventually(async () => {
      await patchLease({ renewTime: toMicroTime(Date.now() + skew) });
      expect(performance.now()).toBeGreaterThan(until);
    });
    expect(us.leadership).toBeUndefined();
  });

  it('takes a free Lease at the first attempt and counts the transition', async (test) => {
    const { contend, createLease, lease } = await arena(test);
    await createLease({ holderIdentity: '', leaseDurationSeconds: 600, leaseTransitions: 4 });
    await contend('us', { timing: IDLE }).acquired;
    expect(await lease()).toMatchObject({ holderIdentity: 'us', leaseTransitions: 5 });
  });

  it('leaves a released Lease free for one second', async (test) => {
    const { contend, lease } = await arena(test);
    await (await contend('us').acquired).release();
    const spec = await lease();
    expect(spec).toEqual({
      holderIdentity: '',
      leaseDurationSeconds: 1,
      acquireTime: spec.renewTime,
      renewTime: MICRO_TIME,
      leaseTransitions: 0,
    });
  });

  it('stops when the Lease is given to another, and fences the writes of its client', async (test) => {
    const { contend, patchLease, lease, where } = await arena(test);
    const leadership = await contend('us').acquired;
    const { lost, fence } = leadership;
    await patchLease({ holderIdentity: 'usurper' });
    await eventually(() => expect(lost.reason).toBeInstanceOf(LeadershipLostError));
    await expect(plane.client.with({ fence }).create(ConfigMaps, where)).rejects.toBe(lost.reason);
    await leadership.release();
    expect(await plane.client.find(ConfigMaps, where)).toBeUndefined();
    expect(await lease()).toMatchObject({ holderIdentity: 'usurper' });
  });

  it('keeps its one leader when the Lease is deleted', async (test) => {
    const { contend, lease, where } = await arena(test);
    const leadership = await contend('leader').acquired;
    const standby = contend('standby');
    await standby.sees('leader');
    await plane.client.delete(Leases, where);
    expect(await eventually(lease)).toMatchObject({ holderIdentity: 'leader' });
    await renewedFor(1000, lease);
    expect([leadership.lost.aborted, standby.leadership]).toEqual([false, undefined]);
  });

  it('polls when it may not watch', async (test) => {
    const { contend } = await arena(test);
    const leadership = await contend('leader').acquired;
    const client = await clientAllowed('no-watch', ['get', 'create', 'update'], 'leases');
    const standby = contend('standby', { client });
    await eventually(() => expect(standby.failures[0]).toSatisfy(isForbidden));
    await leadership.release();
    expect((await standby.acquired).fence).not.toThrow();
  });

  it.for(['stall', 'fail'])('is fenced before a standby takes over when its Lease calls %s', async (fault, test) => {
    const { contend, lease, where } = await arena(test);
    const proxy = await startFaultProxy(plane);
    const leadership = await contend('cut-off', { client: await proxy.connect(), timing: SHORT }).acquired;
    const standby = contend('standby');
    await standby.sees('cut-off');
    if (fault === 'stall') proxy.hold({ path: '/leases' });
    else await proxy.down();

    await standby.acquired;
    const fenced = plane.client.with({ fence: leadership.fence });
    await expect(fenced.create(ConfigMaps, where)).rejects.toBeInstanceOf(LeadershipLostError);
    expect(leadership.lost.reason.message).toContain('not renewed in time');

    proxy.releaseAll();
    await proxy.up();
    await leadership.release();
    expect(await lease()).toMatchObject({ holderIdentity: 'standby', leaseTransitions: 1 });
    expect(await plane.client.find(ConfigMaps, where)).toBeUndefined();
  });

  it('leads on when a stalled renewal times out and the next gets through', async (test) => {
    const { contend, lease } = await arena(test);
    const proxy = await startFaultProxy(plane);
    const timing = { ...STEADY, renewDeadlineMs: 12_000 };
    const leadership = await contend('us', { client: await proxy.connect(), timing }).acquired;
    const stall = proxy.hold({ method: 'PUT' }, { times: 1 });
    await eventually(() => expect(stall.hits).toBe(1));
    await renewedFor(timing.renewDeadlineMs, lease);
    expect(leadership.fence).not.toThrow();
  });

  it('recognises its own Lease when the answers to its writes are lost', async (test) => {
    const { contend, lease } = await arena(test);
    const proxy = await startFaultProxy(plane);
    const drops = proxy.drop({ write: true }, { stage: 'response', times: 3 });
    await contend('us', { client: await proxy.connect() }).acquired;
    expect(drops.hits).toBe(3);
    expect(await lease()).toMatchObject({ holderIdentity: 'us', leaseTransitions: 0 });
  });

  it('releases without waiting for a stalled renewal', async (test) => {
    const { contend, lease } = await arena(test);
    const proxy = await startFaultProxy(plane);
    const leadership = await contend('us', { client: await proxy.connect() }).acquired;
    const stall = proxy.hold({ method: 'PUT' }, { stage: 'response', times: 1 });
    await eventually(() => expect(stall.hits).toBe(1));
    await leadership.release();
    expect(await lease()).toMatchObject({ holderIdentity: '' });
  });

  it.for(['freezeWatches', 'failWatches'] as const)('takes a released Lease despite %s', async (fault, test) => {
    const { contend } = await arena(test);
    const proxy = await startFaultProxy(plane);
    const rule = proxy[fault]();
    const leadership = await contend('leader').acquired;
    const standby = contend('standby', { client: await proxy.connect() });
    await eventually(() => expect(rule.hits).toBeGreaterThan(0));
    await leadership.release();
    await standby.acquired;
    expect(standby.failures).toEqual([]);
  });

  it('does not write over a rival that it met in a read that failed halfway', async (test) => {
    const { contend, where } = await arena(test, 'configmapsleases');
    const proxy = await startFaultProxy(plane);
    const us = contend('us', { client: await proxy.connect() });
    const { lost } = await us.acquired;
    const outage = proxy.respond({ method: 'GET', path: '/leases' }, { status: 500, times: 1 });
    const annotations = { [ANNOTATION]: '{"holderIdentity":"rival","leaseDurationSeconds":600}' };
    await plane.client.patch(ConfigMaps, where, mergePatch({ metadata: { annotations } }));
    await eventually(() => expect(lost.aborted).toBe(true));
    expect(outage.hits).toBe(1);
    expect((await plane.client.get(ConfigMaps, where)).metadata.annotations).toEqual(annotations);
  });

  describe.for(LOCK_TYPES)('a %s lock', (type) => {
    const resources = {
      leases: [Leases],
      configmaps: [ConfigMaps],
      endpoints: [Endpoints],
      configmapsleases: [ConfigMaps, Leases],
      endpointsleases: [Endpoints, Leases],
    }[type];

    it("has client-go's wire form, and leaves the rest of its objects alone", async (test) => {
      const { lockAs, where } = await arena(test, type);
      const others = { labels: { team: 'edge' }, annotations: { note: 'kept' } };
      for (const resource of resources) {
        const content = resource === ConfigMaps ? { data: { key: 'value' } } : {};
        await plane.client.create(resource, { metadata: { ...where.metadata, ...others }, ...content });
      }
      const lock = lockAs();
      expect((await lock.read({}))?.record).toMatchObject({ holder: '', transitions: 0 });
      const [acquiredAt, renewedAt] = ['2026-01-02T03:04:05Z', '2026-01-02T03:04:06.789Z'].map(Date.parse);
      await lock.write({ holder: 'us', leaseDurationSeconds: 15, acquiredAt, renewedAt, transitions: 3 }, {});

      const stored = await Promise.all(resources.map((resource) => plane.client.get(resource, where)));
      expect(lock.subjects()).toEqual(resources.map((resource, i) => ({ resource, metadata: stored[i]!.metadata })));
      for (const object of stored) {
        expect(object.metadata).toMatchObject(others);
        if (object.kind === 'ConfigMap') expect(object).toMatchObject({ data: { key: 'value' } });
        if (object.kind === 'Lease') {
          expect(object).toHaveProperty('spec', {
            holderIdentity: 'us',
            leaseDurationSeconds: 15,
            acquireTime: '2026-01-02T03:04:05.000000Z',
            renewTime: '2026-01-02T03:04:06.789000Z',
            leaseTransitions: 3,
          });
        } else {
          expect(object.metadata.annotations?.[ANNOTATION]).toBe(
            '{"holderIdentity":"us","leaseDurationSeconds":15,"acquireTime":"2026-01-02T03:04:05Z",' +
              '"renewTime":"2026-01-02T03:04:06Z","leaderTransitions":3}',
          );
        }
      }
    });

    it('elects exactly one of three, and each of the others in turn', async (test) => {
      const { contend, lockAs } = await arena(test, type);
      let remaining = ['a', 'b', 'c'].map((identity) => contend(identity));
      for (let transitions = 0; transitions < 3; transitions++) {
        const leader = await Promise.race(remaining.map((it) => it.acquired.then(() => it)));
        for (const candidate of remaining) await candidate.sees(leader.identity);
        expect(remaining.filter((it) => it.leadership).map((it) => it.identity)).toEqual([leader.identity]);
        expect((await lockAs().read({}))?.record).toMatchObject({ holder: leader.identity, transitions });
        await leader.leadership!.release();
        remaining = remaining.filter((it) => it !== leader);
      }
    });

    it('passes to a standby through the watch, with only the rights that it declares', async (test) => {
      const { contend } = await arena(test, type);
      const client = await clientAllowed(`only-${type}`, ['get', 'watch', 'create', 'update'], type);
      const leadership = await contend('leader', { client }).acquired;
      const standby = contend('standby', { client, timing: IDLE });
      await standby.sees('leader');
      await leadership.release();
      await standby.acquired;
      expect(standby.failures).toEqual([]);
    });
  });

  it('reads an annotation with null times and unknown fields', async (test) => {
    const { lockAs, createAnnotated } = await arena(test, 'configmaps');
    await createAnnotated('{"holderIdentity":"old","leaseDurationSeconds":15,"renewTime":null,"strategy":""}');
    expect((await lockAs().read({}))?.record).toEqual({ holder: 'old', leaseDurationSeconds: 15, transitions: 0 });
  });

  it.for(['{"holderIdentity":', '', '[]', '{"holderIdentity":7}', '{"leaseDurationSeconds":"15"}'])(
    'names the object and leaves it alone when its annotation is %j',
    async (text, test) => {
      const { contend, createAnnotated, namespace, where } = await arena(test, 'configmaps');
      const created = await createAnnotated(text);
      const { failures } = contend('us');
      await eventually(() => expect(String(failures[1])).toContain(`configmaps ${namespace}/lock`));
      expect(await plane.client.get(ConfigMaps, where)).toEqual(created);
    },
  );

  it('takes a pair that names two holders only when both halves have been still for the duration', async (test) => {
    const { contend, createAnnotated, createLease, patchLease, lease } = await arena(test, 'configmapsleases');
    await createAnnotated('{"holderIdentity":"a","leaseDurationSeconds":5}');
    await createLease({ holderIdentity: 'b', leaseDurationSeconds: 5 });
    const us = contend('us');
    await us.sees(UNKNOWN);
    const firstSeenAt = performance.now();
    let lastChangeAt = firstSeenAt;
    await eventually(async () => {
      lastChangeAt = performance.now();
      await patchLease({ renewTime: toMicroTime(Date.now()) });
      expect(lastChangeAt - firstSeenAt).toBeGreaterThan(1500);
    });
    await us.acquired;
    expect(performance.now() - lastChangeAt).toBeGreaterThanOrEqual(5000);
    expect(await lease()).toMatchObject({ holderIdentity: 'us' });
  });

  it.for<[LockType, LockType]>([
    ['configmaps', 'configmapsleases'],
    ['configmapsleases', 'leases'],
    ['leases', 'configmapsleases'],
    ['endpointsleases', 'endpoints'],
  ])('lets a %s leader hand over to a %s standby', async ([from, to], test) => {
    const { contend } = await arena(test);
    const leadership = await contend('old', { as: from }).acquired;
    const standby = contend('new', { as: to });
    await standby.sees('old');
    await leadership.release();
    expect((await standby.acquired).fence).not.toThrow();
    expect(standby.failures).toEqual([]);
  });

  it("respects the Lease's holder when the ConfigMap of the pair has no record", async (test) => {
    const { lockAs, where } = await arena(test, 'configmapsleases');
    await plane.client.create(ConfigMaps, where);
    await lockAs('leases').write(recordOf('other'), {});
    expect((await lockAs().read({}))?.record).toMatchObject({ holder: 'other', leaseDurationSeconds: 600 });
  });

  it('does not overwrite a Lease that was taken from under the pair', async (test) => {
    const { lockAs, patchLease, lease } = await arena(test, 'configmapsleases');
    const lock = lockAs();
    await lock.write(recordOf('us'), {});
    await patchLease({ holderIdentity: 'other' });
    await expect(lock.write(recordOf('us'), {})).rejects.toSatisfy(isConflict);
    expect(await lease()).toMatchObject({ holderIdentity: 'other' });
  });

  it.for([undefined, { holderIdentity: '' }])(
    'finishes its own half-written pair over Lease %j',
    async (spec, test) => {
      const { contend, lockAs, createLease, lease } = await arena(test, 'configmapsleases');
      await lockAs('configmaps').write(recordOf('us'), {});
      if (spec) await createLease(spec);
      await contend('us', { timing: IDLE }).acquired;
      expect(await lease()).toMatchObject({ holderIdentity: 'us', leaseTransitions: 0 });
    },
  );

  it('refuses an unknown lock type and an empty name', () => {
    const options = { type: 'leases', client: plane.client, namespace: 'default', name: 'a' } as const;
    expect(() => createLock({ ...options, type: 'secrets' as LockType })).toThrow(/"secrets"; use one of leases,/);
    expect(() => createLock({ ...options, name: '' })).toThrow(/needs a name/);
  });
});
