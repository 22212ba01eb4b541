import { CachedPods } from '@yurt/apis';
import { describe, expect, it } from 'vitest';
import { planData } from '../src/config-map.ts';
import { chooseHash, EMPTY_RECORD, HASH_ANNOTATION, RECORD_ANNOTATION, surveyStaticPods } from '../src/index.ts';
import { manifestMatches, renderManifest } from '../src/manifest.ts';
import { planPass, planRound } from '../src/plan.ts';
import { problemOf } from '../src/problems.ts';
import { ownHashOf } from '../src/template.ts';
import { ConfigMapStamps } from '../src/views.ts';
import { workerFor } from '../src/worker.ts';
import {
  mirrorPod,
  OLDER_UPSTREAM_HASH,
  RELEASES,
  UPSTREAM_HASH,
  upstreamConfigMap,
  upstreamSet,
  upstreamStatus,
} from './upstream-fixtures.ts';

const NEW = '0123456789ab';
const GOING = { deletionTimestamp: '2026-01-01T00:00:00Z' };

function setWith({ spec, record, status, name, release = 'v1.7', edit = () => {} } = {}) {
  const set = upstreamSet(release, 'edge', name);
  edit(set.spec.template.spec);
  const annotations = record === undefined ? undefined : { [RECORD_ANNOTATION]: record };
  return {
    metadata: { ...set.metadata, uid: set.metadata.name, generation: 3, annotations },
    spec: { ...set.spec, ...spec },
    status,
  };
}

const SET = setWith();
const rolling = (maxUnavailable) =>
  setWith({ spec: { upgradeStrategy: { type: 'advancedrollingupdate', maxUnavailable } } });
const withMetadata = (object, metadata) => ({ ...object, metadata: { ...object.metadata, ...metadata } });
const mirrors = (nodes, hash = 'old') => [...nodes].map((node) => mirrorPod(SET, node, hash));
const worker = (node, phase, hash = NEW, set = SET) => ({
  ...workerFor({ set, node, hash, image: 'i' }),
  status: { phase },
});

/** Nodes are letters. `x` and `y` are not ready, and `z` does not exist. */
const NODES = {
  get: (name) =>
    name === 'z'
      ? undefined
      : { status: { conditions: [{ type: 'Ready', status: 'xy'.includes(name) ? 'Unknown' : 'True' }] } },
};

function plan(set, pods, hash = NEW) {
  const { round, spent, failed, ...rest } = planPass(set, surveyStaticPods(set, hash, pods, NODES), 0);
  const letters = (items) => items.map(({ node }) => node).join('');
  return { round: letters(round), spent: letters(spent), failed: letters(failed), ...rest };
}

describe('a round', () => {
  it.each([
    ['10%', 'ab'],
    ['1%', 'a'],
    [3, 'abc'],
    [99, 'abcdefgh'],
    [0, ''],
    ['0%', ''],
  ])('of %s of eleven takes ready nodes in name order', (amount, round) => {
    expect(plan(rolling(amount), mirrors('zyxhgfedcba')).round).toBe(round);
  });

  it.each([
    ['pending', worker('a', 'Pending'), { round: '', spent: '', failed: '' }],
    ['running on a lost node', worker('x', 'Running'), { round: '', spent: '' }],
    ['done', worker('a', 'Succeeded'), { round: '', spent: 'a' }],
    ['failed', worker('a', 'Failed'), { round: '', spent: '', failed: 'a' }],
    ['failed at another template', worker('a', 'Failed', UPSTREAM_HASH), { spent: 'a', failed: '' }],
    ['running for another template', worker('a', 'Running', 'old'), { round: '', spent: 'a' }],
    ['being deleted', withMetadata(worker('a', 'Running', 'old'), GOING), { round: 'b', spent: '' }],
    ['being deleted on a lost node', withMetadata(worker('x', 'Running'), GOING), { round: 'ab' }],
    [
      "yurt-hub-cloud's",
      worker('d', 'Running', 'old', setWith({ name: 'yurt-hub-cloud' })),
      { round: 'ab', spent: '', status: { totalNumber: 4 } },
    ],
  ])('reckons with a worker that is %s', (_, pod, expected) => {
    expect(plan(rolling(2), [...mirrors('abcx'), pod])).toMatchObject(expected);
  });

  it('takes refused nodes last, and in turn', () => {
    const survey = surveyStaticPods(SET, NEW, mirrors('abcd'), NODES);
    expect(planRound(rolling(3), survey, ['b', 'a']).map(({ node }) => node)).toEqual(['c', 'd', 'b']);
  });

  it('stays halted where the Go manager had halted', () => {
    const pods = [...mirrors('ab'), worker('a', 'Failed', OLDER_UPSTREAM_HASH)];
    expect(plan(SET, pods, UPSTREAM_HASH)).toMatchObject({ round: '', spent: '', failed: 'a' });
  });
});

describe('the status', () => {
  it('counts a node once, and only for a mirror pod or a worker', () => {
    const [good, old, going, ordinary, daemon, elsewhere] = mirrors('abcdef', NEW);
    const pods = [
      { ...good, status: { conditions: [{ type: 'Ready', status: 'True' }] } },
      withMetadata(old, { annotations: { ...old.metadata.annotations, [HASH_ANNOTATION]: 'old' } }),
      withMetadata(going, GOING),
      withMetadata(ordinary, { annotations: { 'kubernetes.io/config.source': 'api' } }),
      withMetadata(daemon, { ownerReferences: [{ kind: 'DaemonSet', uid: 'agent', controller: true }] }),
      withMetadata(elsewhere, { namespace: 'other' }),
      mirrorPod(setWith({ name: 'yurt-hub-cloud' }), 'g', NEW),
      worker('b', 'Running'),
      worker('h', 'Running'),
    ];
    const status = { totalNumber: 3, readyNumber: 1, upgradedNumber: 1, observedGeneration: 3 };
    expect(plan(SET, pods).status).toEqual(status);
    expect(plan(SET, pods.map(CachedPods.subset)).status).toEqual(status);
    expect(plan(setWith({ status }), pods).status).toBeUndefined();
  });

  it.each([
    ['adds only top-level fields', () => {}, 1],
    ['has another label', (pod) => (pod.metadata.labels.more = 'x'), 0],
    ['has another container field', (pod) => (pod.spec.containers[0].workingDir = '/'), 0],
    ['lacks a field', (pod) => delete pod.spec.volumes, 0],
  ])('judges a pod without a hash that %s', (_, edit, upgradedNumber) => {
    const pod = structuredClone(mirrorPod(SET, 'a'));
    edit(pod);
    expect(plan(setWith({ release: 'v1.6' }), [pod]).status).toMatchObject({ upgradedNumber });
  });
});

describe('an offer', () => {
  it.each([
    ['OTA', 'old', undefined, 'True'],
    ['OTA', 'old', 'True', undefined],
    ['ota', NEW, undefined, 'False'],
    ['OTA', NEW, 'True', 'False'],
    ['AdvancedRollingUpdate', 'old', 'True', 'False'],
    ['AdvancedRollingUpdate', 'old', undefined, undefined],
  ])('under %s, to a pod at %s that has %s, becomes %s', (type, hash, present, written) => {
    const conditions = present ? [{ type: 'PodNeedUpgrade', status: present }] : [];
    const { marks } = plan(setWith({ spec: { upgradeStrategy: { type } } }), [
      { ...mirrorPod(SET, 'x', hash), status: { conditions } },
    ]);
    expect(marks[0]?.patch.body.status.conditions[0].status).toBe(written);
  });
});

describe('the hash', () => {
  const own = ownHashOf(SET);
  const record = JSON.stringify({ inherited: UPSTREAM_HASH, template: own });
  const configMap = upstreamConfigMap('v1.7', 'edge');
  const edited = { ...configMap, data: { yurthub: '{ not: [yaml' } };
  const asRoot = (spec) => (spec.securityContext.runAsUser = 0);

  it('is the start of the SHA-256 of the canonical template', () => {
    // Of {"metadata":{},"spec":{"containers":[{"image":"i","name":"c","resources":{}}]}}
    expect(ownHashOf({ spec: { template: { spec: { containers: [{ name: 'c', image: 'i' }] } } } })).toBe(
      'cd635540b4d3',
    );
  });

  it('follows content, not spelling', () => {
    const respell = (spec) => {
      spec.hostNetwork = false;
      spec.containers[0].resources.requests.cpu = 0.5;
    };
    expect(chooseHash(setWith({ record, release: 'v1.6', edit: respell }), configMap, [])).toEqual({
      hash: UPSTREAM_HASH,
    });
    const changed = setWith({ record, edit: asRoot });
    expect(chooseHash(changed, configMap, [])).toEqual({ hash: ownHashOf(changed) });
    expect(ownHashOf(changed)).not.toBe(own);
  });

  it.each(RELEASES.flatMap((a) => RELEASES.map((b) => [a, b])))(
    'is inherited by a %s set from a %s manifest',
    (release, other) => {
      expect(chooseHash(setWith({ release }), upstreamConfigMap(other, 'edge'), [])).toEqual({
        hash: UPSTREAM_HASH,
        record,
      });
    },
  );

  const settled = { status: upstreamStatus(2) };
  const running = mirrors('ab', UPSTREAM_HASH);
  it.each([
    [
      'a newer Go manager ran in between',
      { record: record.replace(UPSTREAM_HASH, OLDER_UPSTREAM_HASH) },
      configMap,
      [],
      { hash: UPSTREAM_HASH, record },
    ],
    ['it is recorded and the ConfigMap is gone', { record }, undefined, [], { hash: UPSTREAM_HASH }],
    ['the manifest was edited', {}, edited, [], { hash: UPSTREAM_HASH, record, diverged: true }],
    [
      'the record is garbled',
      { record: '{"inherited":"a b","template":""}' },
      configMap,
      [],
      { hash: UPSTREAM_HASH, record },
    ],
    ['the template was changed under us', { record: EMPTY_RECORD }, edited, [], { hash: own }],
    ['only the pods have it', settled, undefined, [...running, mirrorPod(SET, 'c')], { hash: UPSTREAM_HASH, record }],
    [
      'the ConfigMap has lost it',
      settled,
      withMetadata(configMap, { annotations: {} }),
      running,
      { hash: UPSTREAM_HASH, record },
    ],
    ['the pods disagree', settled, undefined, [...running, ...mirrors('c', OLDER_UPSTREAM_HASH)], { hash: own }],
    ['the pods were behind', { status: upstreamStatus(2, 0) }, undefined, running, { hash: own }],
    ['the set is newer than the pods', { ...settled, record: EMPTY_RECORD }, undefined, running, { hash: own }],
    ["the ConfigMap's is no hash", {}, upstreamConfigMap('v1.7', 'edge', 'yurt-hub', 'b b'), [], { hash: own }],
    ["the pods' is no hash", settled, undefined, mirrors('ab', 'b b'), { hash: own }],
  ])('is chosen when %s', (_, set, found, pods, expected) => {
    expect(chooseHash(setWith(set), found, pods)).toEqual(expected);
  });
});

describe('the ConfigMap', () => {
  const configMap = upstreamConfigMap('v1.7', 'edge');
  const text = configMap.data.yurthub;
  const older = text.replace(UPSTREAM_HASH, OLDER_UPSTREAM_HASH);

  it('has the text that the Go manager writes', () => {
    expect(renderManifest(setWith({ release: 'v1.6' }), UPSTREAM_HASH)).toBe(text);
  });

  it('is recognised whatever its strings', () => {
    const set = setWith({ edit: (spec) => (spec.containers[0].args = ['on', '0o7', '1e3', 'a\nb', '~']) });
    expect(manifestMatches(set, renderManifest(set, NEW))).toBe(true);
    expect(manifestMatches(SET, renderManifest(set, NEW))).toBe(false);
  });

  it.each([
    ['edited text', { yurthub: 'edited' }, undefined],
    ['another key', { a: 'edited' }, { yurthub: 'edited' }],
    ['an extra key', { a: 'x', yurthub: 'edited' }, { yurthub: 'edited' }],
    ['an older text under the right key', { a: text, yurthub: older }, { yurthub: text }],
    ['no data', undefined, { yurthub: text }],
  ])('with the right hash and %s', (_, data, expected) => {
    expect(planData(SET, UPSTREAM_HASH, { ...configMap, data })).toEqual(expected);
  });

  it('is cached without its data', () => {
    const cached = ConfigMapStamps.subset(withMetadata(configMap, { labels: { a: 'b' } }));
    expect(cached).toEqual({ metadata: configMap.metadata });
  });
});

it.each([
  [{ spec: { staticPodManifest: 'my pod' } }, /staticPodManifest/i],
  [{ spec: { staticPodManifest: 'a\n' } }, /staticPodManifest/i],
  [{ spec: { staticPodManifest: '..a' } }, /staticPodManifest/i],
  [{ spec: { staticPodManifest: undefined } }, /staticPodManifest/i],
  [{ spec: { upgradeStrategy: { type: 'Auto' } } }, /upgradeStrategy/],
  [{ spec: rolling(-1).spec }, /maxUnavailable/],
  [{ spec: rolling('ten').spec }, /maxUnavailable/],
  [{ spec: { template: undefined } }, /no container/],
  [{ edit: (spec) => (spec.containers = 'many') }, /malformed/],
  [{ edit: (spec) => (spec.activeDeadlineSeconds = 2 ** 60) }, /template/],
  [{ name: 'n'.repeat(240) }, /ConfigMap/],
])('finds the problem of stored set %#', (fields, problem) => {
  expect(problemOf(setWith(fields))).toMatch(problem);
});
