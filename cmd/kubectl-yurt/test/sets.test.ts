import { revisionNameOf } from '@yurt/yurt-app-set';
import { chooseHash } from '@yurt/yurt-static-set';
import { describe, expect, it } from 'vitest';
import { timelineOf } from '../src/app-set/history.ts';
import { lagOf } from '../src/app-set/progress.ts';
import { reportAppSet } from '../src/app-set/report.ts';
import { renderAppSet } from '../src/app-set/status.ts';
import { diffTemplates, previousRevision, revisionRows, sideOf } from '../src/rollout/revisions.ts';
import { reportStaticSet } from '../src/static-set/report.ts';
import { renderStaticSet } from '../src/static-set/status.ts';
import { parseTarget } from '../src/target.ts';
import { mirrorPod, staticSet, workloadWith } from './set-literals.ts';

describe('naming a set', () => {
  it.each([
    ['yas/web', 'yas'],
    ['YurtAppSet web', 'yas'],
    ['yurtappsets.v1beta1.apps.openyurt.io/web', 'yas'],
    ['yurtstaticset.apps.openyurt.io/web', 'yss'],
    ['daemonsets.v1.apps/web', 'ds'],
  ])('reads %s', (words, kind) => {
    expect(parseTarget('rollout status', words.split(' '))).toEqual({ kind, name: 'web' });
  });

  it.each([
    ['rollout undo', 'yss/a', '"rollout undo" does not apply to a YurtStaticSet: it keeps no history'],
    ['rollout pause', 'yas/a', 'does not apply to a YurtAppSet: all pools are updated at once'],
    ['render', 'ds/a', '"render" does not apply to a DaemonSet: it takes yas/NAME'],
    ['rollout history', 'yas', 'expected a DaemonSet or YurtAppSet, as in ds/NAME or yas/NAME, but got "yas"'],
  ])('refuses %s %s', (command, word, message) => {
    expect(() => parseTarget(command, [word])).toThrow(message);
  });
});

const owned = (name, labels) => ({
  name,
  labels: { 'apps.openyurt.io/ref-yurtappset': 'web', ...labels },
  ownerReferences: [{ kind: 'YurtAppSet', name: 'web', uid: 'set', controller: true }],
});
const revision = (number, workload = workloadWith(`v${number}`)) => ({
  metadata: owned(`web-${number}`),
  revision: number,
  data: { spec: { workload: { $patch: 'replace', ...workload } } },
});
const DONE = { replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2 };
const UNREADY = { ...DONE, readyReplicas: 0, availableReplicas: 0 };
const deployment = (pool, number = 2, status = DONE) => ({
  metadata: owned(`web-${pool}`, {
    'apps.openyurt.io/pool-name': pool,
    'apps.openyurt.io/controller-revision-hash': `web-${number}`,
  }),
  spec: { replicas: 2 },
  status,
});

/** At revision 2. Every node is offline in pools named `off…`. */
function appSet(pools, workloads, { spec, status, revisions = [revision(1), revision(2)] } = {}) {
  const set = {
    metadata: { name: 'web', uid: 'set', generation: 2 },
    spec: { nodepoolSelector: {}, workload: workloadWith('v2'), ...spec },
    status: { observedGeneration: 2, ...status },
  };
  const nodePool = (name) => ({
    metadata: { name },
    status: name.startsWith('off') ? { unreadyNodeNum: 1 } : { readyNodeNum: 1 },
  });
  return { set, pools: pools.map(nodePool), workloads, revisions };
}

describe('the status of a YurtAppSet', () => {
  it('shows which pools are behind and why', () => {
    const workloads = [
      deployment('a'),
      deployment('b', 2, UNREADY),
      deployment('c', 1),
      deployment('gone'),
      deployment('off', 2, UNREADY),
    ];
    const seen = appSet(['a', 'b', 'c', 'd', 'off'], workloads, { spec: { pools: ['ghost'] } });
    expect(renderAppSet(reportAppSet(seen))).toBe(`yurtappset/web: revision 2, a Deployment in each pool
[###>>>-----------...] 1/6 updated, 1 updating, 3 waiting, 1 deferred

POOL   STATE      REVISION   READY    REASON
b      updating   2          0/2      0 of 2 replicas available
c      waiting    1          2/2      it has another revision
d      waiting    <none>     <none>   it has no workload yet
gone   waiting    2          2/2      no longer selected; its workload is to be deleted
off    deferred   2          0/2      every node of the pool is offline

Note: named in spec.pools, but not found: ghost
In progress: 4 pools to go`);
  });

  it('finishes without an offline pool, unless all are required or it is the only one', () => {
    const off = deployment('off', 2, UNREADY);
    const seen = appSet(['a', 'off'], [deployment('a'), off]);
    expect(reportAppSet(seen).phase).toBe('finished');
    expect(reportAppSet(seen, { requireAll: true }).message).toBe('1 offline pool to go');
    expect(reportAppSet(appSet(['off'], [off]))).toMatchObject({ phase: 'progressing' });
  });

  it('takes every revision of the present content as up to date', () => {
    const revisions = [revision(1, workloadWith('v2')), revision(2)];
    expect(reportAppSet(appSet(['a'], [deployment('a', 1)], { revisions })).phase).toBe('finished');
  });

  it('fails on a refused write, but not on one that was for an earlier spec', () => {
    const conditions = [{ type: 'AppUpdated', status: 'False', message: 'field is immutable' }];
    const at = (observedGeneration) =>
      reportAppSet(appSet(['a'], [deployment('a', 1)], { status: { conditions, observedGeneration } }));
    expect(at(2)).toMatchObject({ blockedBy: 'failure', message: 'field is immutable', counts: { failed: 1 } });
    expect(at(1)).toMatchObject({ phase: 'progressing', message: 'the manager has not seen the latest change yet' });
  });

  it('fails on a missed progress deadline only where a node is online', () => {
    const late = { ...UNREADY, conditions: [{ type: 'Progressing', reason: 'ProgressDeadlineExceeded' }] };
    const of = (pool) => reportAppSet(appSet([pool], [deployment(pool, 2, late)]));
    expect(of('a')).toMatchObject({ blockedBy: 'failure', message: 'no progress in a' });
    expect(of('off').blockedBy).toBeUndefined();
  });

  it('is blocked by a spec that the manager does not act on', () => {
    const report = reportAppSet(appSet(['a'], [], { spec: { revisionHistoryLimit: -1 } }));
    expect(report).toMatchObject({ blockedBy: 'spec', message: 'spec.revisionHistoryLimit: must not be negative' });
  });

  it('expects the name that a revision is about to get', () => {
    const seen = appSet(['a'], [deployment('a')], { revisions: [] });
    expect(reportAppSet(seen).counts.waiting).toBe(1);
    seen.workloads[0].metadata.labels['apps.openyurt.io/controller-revision-hash'] = revisionNameOf(seen.set);
    expect(reportAppSet(seen).phase).toBe('finished');
  });

  const partitioned = { updateStrategy: { rollingUpdate: { partition: 1 } } };
  it.each([
    ['Deployment', { replicas: 0 }, {}, undefined],
    ['Deployment', {}, { ...DONE, replicas: 3 }, '1 old replica still to stop'],
    ['Deployment', { paused: true }, { ...DONE, updatedReplicas: 0 }, 'paused: 0 of 2 replicas updated'],
    ['StatefulSet', {}, { ...DONE, updatedReplicas: 1 }, '1 of 2 replicas updated'],
    ['StatefulSet', partitioned, { ...DONE, updatedReplicas: 1 }, undefined],
    ['StatefulSet', {}, { ...DONE, observedGeneration: 0 }, 'Kubernetes has not seen the change yet'],
  ])('judges a %s with %j and %j', (kind, spec, status, reason) => {
    const workload = {
      metadata: { generation: 1 },
      spec: { replicas: 2, ...spec },
      status: { observedGeneration: 1, ...status },
    };
    expect(lagOf(kind, workload)?.reason).toBe(reason);
  });
});

describe('the revisions of a YurtAppSet', () => {
  const { set } = appSet([], []);

  it('lists tweaked images, and passes over malformed revisions when going back', () => {
    const tweaks = [{ tweaks: { containerImages: [{ name: 'main', targetImage: 'beta' }] } }];
    const malformed = [revision(3, { workloadTemplate: 7 }), revision(4, {})];
    const timeline = timelineOf(set, [revision(1, workloadWith('v1', tweaks)), revision(2), ...malformed]);
    expect(revisionRows(timeline, ['web-1']).map(({ images, users }) => [images, users])).toEqual([
      [['v1', 'beta'], 1],
      [['v2'], 0],
      [[], 0],
      [[], 0],
    ]);
    expect(previousRevision(timeline).revision).toBe(1);
  });

  it('shows no difference between two ways of writing one workload', () => {
    const old = revision(1, workloadWith('v2'));
    old.data.spec.workload.workloadTemplate.deploymentTemplate.metadata = { creationTimestamp: null };
    const timeline = timelineOf(set, [old, revision(2)]);
    expect(diffTemplates(...timeline.owned.map((each) => sideOf(timeline, each)))).toBe('');
  });
});

describe('the status of a YurtStaticSet', () => {
  const HASH = 'openyurt.io/static-pod-hash';
  const { hash } = chooseHash(staticSet('v2'), undefined, []);
  const worker = (nodeName, phase) => ({
    metadata: {
      name: `worker-${nodeName}`,
      annotations: { [HASH]: hash },
      ownerReferences: [{ uid: 'set', controller: true }],
    },
    spec: { nodeName },
    status: { phase },
  });
  const node = (name) => ({
    metadata: { name },
    status: { conditions: [{ type: 'Ready', status: name === 'off' ? 'Unknown' : 'True' }] },
  });
  const report = (pods, { strategy, published = hash } = {}) => {
    const set = staticSet('v2', strategy);
    set.metadata.uid = 'set';
    const configMaps = [{ metadata: { annotations: { [HASH]: published } } }];
    return reportStaticSet({ set, configMaps, pods, nodes: ['a', 'b', 'c', 'off'].map(node) });
  };

  it('names the failed worker, and what it holds up', () => {
    const pods = [
      mirrorPod('a', hash),
      ...['b', 'c', 'off'].map((name) => mirrorPod(name, 'old')),
      worker('c', 'Failed'),
    ];
    expect(renderStaticSet(report(pods)))
      .toBe(`yurtstaticset/hub: hash ${hash}, AdvancedRollingUpdate, at most 1 node in a round
[#####>>>>>-----.....] 1/4 updated, 1 updating, 1 waiting, 1 deferred (1 failed)

NODE   STATE      HASH   REASON
c      failed     old    its worker failed
b      waiting    old    the rollout is halted
off    deferred   old    offline

Halted: the update failed on c
Read the log of pod worker-c. Then change the template, or delete that pod to try again.`);
  });

  it('waits for a worker that may yet restore the old manifest', () => {
    expect(report([mirrorPod('a', hash), worker('a', 'Running')]).message).toBe('1 node to go');
    expect(report([mirrorPod('a', hash), worker('a', 'Succeeded')]).phase).toBe('finished');
  });

  it('is not finished before the manifest is published', () => {
    expect(report([], { published: 'older' }).message).toBe('the manager has not seen the latest change yet');
    expect(report([]).message).toBe('no node runs this static pod');
  });

  it.each([
    [{ type: 'ota' }, 'the update is not on offer yet'],
    [{ type: 'AdvancedRollingUpdate', maxUnavailable: 0 }, 'maxUnavailable is 0'],
  ])('says why a node waits under %j', (strategy, reason) => {
    expect(report([mirrorPod('a', 'old')], { strategy }).nodes).toMatchObject([{ state: 'waiting', reason }]);
  });

  it('is blocked by a spec that the manager does not act on', () => {
    expect(report([], { strategy: { type: 'Auto' } }).blockedBy).toBe('spec');
  });
});
