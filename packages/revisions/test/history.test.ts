import { describe, expect, it } from 'vitest';
import { equalTemplates, historyOf } from '../src/index.ts';

const template = (image) => ({ metadata: { labels: { app: 'a' } }, spec: { containers: [{ name: 'app', image }] } });

const daemonSet = (image, generation) => ({
  metadata: {
    name: 'a',
    namespace: 'ns',
    uid: 'ds',
    annotations: { 'deprecated.daemonset.template.generation': generation },
  },
  spec: { selector: { matchLabels: { app: 'a' } }, template: template(image) },
});

const revision = (image, number, hash, { metadata = {}, data = {} } = {}) => ({
  metadata: {
    name: `a-${hash}`,
    namespace: 'ns',
    labels: { app: 'a', 'controller-revision-hash': hash },
    ownerReferences: [{ kind: 'DaemonSet', uid: 'ds', controller: true }],
    ...metadata,
  },
  revision: number,
  data: { spec: { template: { $patch: 'replace', ...template(image) } }, ...data },
});

const pod = (hash, generation) => ({
  metadata: { labels: { 'controller-revision-hash': hash, 'pod-template-generation': generation } },
});

describe('equal templates', () => {
  it('ignores key order, $patch and nulls at every depth', () => {
    const stored = {
      $patch: 'replace',
      spec: { volumes: [{ name: 'v', metadata: { creationTimestamp: null } }] },
      a: 1,
    };
    expect(equalTemplates(stored, { a: 1, spec: { volumes: [{ metadata: {}, name: 'v' }] } })).toBe(true);
  });

  it.each([
    ['array order', { a: [1, 2] }, { a: [2, 1] }],
    ['array length', { a: [1] }, { a: [1, 1] }],
    ['an empty object and none', { emptyDir: {} }, {}],
    ['an empty array and an empty object', { a: [] }, { a: {} }],
    ['a number and its text', { port: 80 }, { port: '80' }],
    ['a null and a value under another key', { a: 1, b: null }, { a: null, b: 1 }],
  ])('tells apart %s', (_, a, b) => {
    expect([equalTemplates(a, b), equalTemplates(b, a)]).toEqual([false, false]);
  });
});

describe('the verdict on a pod', () => {
  it('accepts the hash of any matching twin, and names the highest as the version', () => {
    const history = historyOf(daemonSet('A', '5'), [revision('A', 1, 'x'), revision('A', 2, 'z')]);
    expect([history.judge(pod('x', '1')), history.version]).toEqual(['current', 'z']);
  });

  it('keeps a pod current through a change and its rollback', () => {
    const { judge } = historyOf(daemonSet('A', '3'), [revision('B', 2, 'b'), revision('A', 3, 'a')]);
    expect([judge(pod('a', '1')), judge(pod('b', '2'))]).toEqual(['current', 'outdated']);
  });

  it.each(['2', '+2', '002'])('takes the present generation, spelled %s, over an unknown hash', (generation) => {
    expect(historyOf(daemonSet('B', generation), []).judge(pod('unknown', '2'))).toBe('current');
  });

  it.each([undefined, '', 'two'])('never matches on a generation annotation of %j', (generation) => {
    expect(historyOf(daemonSet('B', generation), []).judge(pod('unknown', generation))).toBe('undecided');
  });

  it('knows a pod to be outdated before the new revision exists', () => {
    const history = historyOf(daemonSet('B', '2'), [revision('A', 1, 'a')]);
    expect([history.judge(pod('a', '1')), history.version]).toEqual(['outdated', undefined]);
  });

  it('is undecided without revisions', () => {
    expect(historyOf(daemonSet('B', '2'), []).judge(pod('a', '1'))).toBe('undecided');
  });

  it('calls an unlabelled pod outdated once a revision matches, even one without a hash', () => {
    expect(historyOf(daemonSet('A', '1'), [revision('A', 1, 'a')]).judge({ metadata: {} })).toBe('outdated');
    expect(historyOf(daemonSet('A', '2'), [revision('A', 1, '')]).judge(pod('', '1'))).toBe('outdated');
  });
});

describe('the revisions of a DaemonSet', () => {
  it('matches one that an older Kubernetes wrote with a null timestamp', () => {
    const old = revision('A', 1, 'a');
    old.data.spec.template.metadata.creationTimestamp = null;
    expect(historyOf(daemonSet('A', '1'), [old]).current).toBe(old);
  });

  it.each([
    ['another controller', { ownerReferences: [{ kind: 'DaemonSet', uid: 'other', controller: true }] }],
    ['no controller', { ownerReferences: [{ kind: 'DaemonSet', uid: 'ds' }] }],
    ['labels outside the selector', { labels: { 'controller-revision-hash': 'a' } }],
    ['another namespace', { namespace: 'elsewhere' }],
  ])('leaves out one with %s', (_, metadata) => {
    expect(historyOf(daemonSet('A', '1'), [revision('A', 1, 'a', { metadata })]).owned).toEqual([]);
  });

  it.each([undefined, null, 'text', [], { spec: 1 }, { spec: { template: [] } }])('never matches data %j', (data) => {
    const history = historyOf(daemonSet('A', '1'), [{ ...revision('A', 1, 'a'), data }]);
    expect([history.owned.length, history.matching.length]).toEqual([1, 0]);
  });

  it("prefers Kubernetes' own, then the highest number, then the smallest name", () => {
    const placeholder = revision('A', 7, 'y1', { data: { metadata: {} } });
    const revisions = [placeholder, revision('A', 1, 'a'), revision('A', 2, 'c'), revision('A', 2, 'b')];
    const { matching } = historyOf(daemonSet('A', '1'), revisions);
    expect(matching.map(({ metadata }) => metadata.name)).toEqual(['a-b', 'a-c', 'a-a', 'a-y1']);
  });
});
