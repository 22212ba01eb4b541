import { createHash } from 'node:crypto';
import { canonicalJson } from '@yurt/kube';
import { describe, expect, it } from 'vitest';
import { Memory } from '../src/memory.ts';
import { placeholderFor } from '../src/placeholder.ts';
import { planHistory } from '../src/plan.ts';

const HASH = 'controller-revision-hash';
const BIG = 2 ** 63;

const template = (image, spec) => ({
  metadata: { labels: { app: 'a' } },
  spec: { containers: [{ image }], ...spec },
});

const daemonSet = (image, { limit, podSpec, ...metadata } = {}) => ({
  metadata: {
    name: 'a',
    namespace: 'ns',
    uid: 'ds',
    annotations: { 'deprecated.daemonset.template.generation': '9' },
    ...metadata,
  },
  spec: { selector: { matchLabels: { app: 'a' } }, revisionHistoryLimit: limit, template: template(image, podSpec) },
});

/** `A1` is Kubernetes' revision 1 of template A. `pA1` is a placeholder, `nA1` has a null timestamp, `uA1` unsorted keys. */
function revision(name, { hash = name, duplicateOf, podSpec, ...metadata } = {}) {
  const [, form, image, number] = /^([pnu]?)([A-Z])(\d+)$/.exec(name);
  const held = { $patch: 'replace', ...template(image, podSpec) };
  if (form === 'n') held.metadata = { creationTimestamp: null, ...held.metadata };
  const { $patch, ...rest } = held;
  return {
    metadata: {
      name,
      namespace: 'ns',
      uid: name,
      labels: { app: 'a', [HASH]: hash },
      annotations: { 'yurt-manager/duplicate-of': duplicateOf },
      ownerReferences: [{ kind: 'DaemonSet', uid: 'ds', controller: true }],
      ...metadata,
    },
    revision: Number(number),
    data: { ...(form === 'p' && { metadata: {} }), spec: { template: form === 'u' ? { ...rest, $patch } : held } },
  };
}

const twin = (name, duplicateOf, fields) => revision(name, { duplicateOf, ...fields });
const pod = (name, hash, generation = '1') => ({
  metadata: { name, labels: { [HASH]: hash, 'pod-template-generation': generation } },
});

function steps(subject, revisions, { pods = [], unpatchable = [], taken = [] } = {}) {
  const list = (hash) => pods.filter(({ metadata }) => metadata.labels[HASH] === hash);
  return planHistory({
    daemonSet: typeof subject === 'string' ? daemonSet(subject) : subject,
    revisions: revisions.map((entry) => (typeof entry === 'string' ? revision(entry) : entry)),
    pods: { list, count: (hash) => list(hash).length },
    unpatchable: new Set(unpatchable),
    taken: new Set(taken),
  });
}

/** The steps in words. Those that wait end in `later`. */
const plan = (...given) =>
  steps(...given).map(({ kind, revision: target, pods, number, hash, duplicateOf, reason, after }) =>
    [kind, target?.metadata.name, pods?.map(({ metadata }) => metadata.name), number, hash, duplicateOf, reason]
      .concat(after && 'later')
      .filter(Boolean)
      .join(' '),
  );

describe('recording the template', () => {
  it.each([
    ['leaves a whole history alone', 'B', ['A1', 'B2'], []],
    ['lets Kubernetes make the first revision', 'A', [], ['create 1 later']],
    ['lets Kubernetes make the next revision', 'C', ['pA1', 'B2'], ['create 3 later']],
    ['does not wait behind a placeholder', 'B', ['pA1'], ['create 2']],
    ['waits when a placeholder only shares the top', 'C', ['pA1', 'B1'], ['create 2 later']],
    ['raises a placeholder on a rollback', 'A', ['pA1', 'pB2', 'pC3'], ['renumber pA1 4']],
    ["raises Kubernetes' revision on a rollback", 'A', ['A1', 'B2'], ['renumber A1 3 later']],
    ['breaks a tie', 'A', ['pA2', 'pB2'], ['renumber pA2 3']],
    ["accepts an older Kubernetes' null timestamp", 'A', ['nA1'], []],
  ])('%s', (_, image, revisions, expected) => expect(plan(image, revisions)).toEqual(expected));

  it('plans nothing for a DaemonSet that is being deleted', () => {
    const orphan = revision('A1', { ownerReferences: [] });
    expect(plan(daemonSet('B', { deletionTimestamp: 'now' }), [orphan])).toEqual([]);
  });

  it('adopts what its selector matches before anything else', () => {
    const orphans = [revision('A1', { ownerReferences: [] }), revision('B2', { ownerReferences: [], labels: {} })];
    expect(plan('A', orphans)).toEqual(['adopt A1']);
    expect(plan('A', orphans, { unpatchable: ['A1'] })).toEqual(['create 1 later']);
  });

  it("ignores another owner's revisions", () => {
    const foreign = revision('A7', { ownerReferences: [{ uid: 'other', controller: true }] });
    expect(plan(daemonSet('A', { limit: 0 }), [foreign])).toEqual(['create 1 later']);
  });

  it('does not repeat what the server refused', () => {
    expect(plan('A', ['uA1', 'B2'], { unpatchable: ['uA1'] })).toEqual([]);
    expect(plan(daemonSet('B', { limit: 0 }), ['A1'], { taken: ['creation refused'] })).toEqual([]);
  });
});

describe('numbers that JSON parsing rounds', () => {
  const podSpec = { terminationGracePeriodSeconds: BIG };

  it('are not recorded, with one warning', () => {
    const [warning, ...rest] = steps(daemonSet('A', { podSpec }), []);
    expect([warning.reason, rest]).toEqual(['RevisionNotRecorded', []]);
    expect(plan(daemonSet('A', { podSpec }), [], { taken: [warning.once] })).toEqual([]);
  });

  it('make no twins and no labels', () => {
    const revisions = [revision('A1', { podSpec }), revision('nA2', { podSpec })];
    expect(plan(daemonSet('A', { podSpec }), revisions, { pods: [pod('x', undefined, '9')] })).toEqual([]);
  });

  it('are not counted on from', () => {
    expect(plan('A', ['A1', { ...revision('B2'), revision: BIG }])).toEqual(['warn RevisionNotRecorded later']);
  });
});

describe('labelling', () => {
  const pods = [pod('bare', undefined, '9'), pod('stale', undefined, '8'), pod('other', 'unknown', '9')];
  it('gives the version to pods of the present generation that have no hash', () => {
    expect(plan('A', ['pA1'], { pods })).toEqual(['label bare pA1']);
    expect(plan('B', ['pA1'], { pods })).toEqual(['create 2']);
  });
});

describe('merging', () => {
  const pods = [pod('old', 'A1'), pod('moved', 'nB3'), pod('kept', 'B2')];

  it('drops an unused placeholder at once, and renumbers nothing for it', () => {
    expect(plan('B', ['A1', 'B2', 'pB7'])).toEqual(['delete pB7']);
    expect(plan('C', ['pA1', 'A2', 'C3'])).toEqual(['delete pA1']);
  });

  it('moves the pods off a placeholder first', () => {
    const given = { pods: [pod('x', 'pA1')] };
    expect(plan('A', ['pA1', 'A2'], given)).toEqual(['annotate pA1 A2']);
    expect(plan('A', [twin('pA1', 'A2'), 'A2'], given)).toEqual(['label x A2 later']);
  });

  it("annotates, waits, relabels only the duplicate's pods, and deletes", () => {
    expect(plan('B', ['A1', 'B2', 'nB3'], { pods })).toEqual(['annotate nB3 B2']);
    const annotated = ['A1', { ...revision('B2'), revision: 4 }, twin('nB3', 'B2')];
    expect(plan('B', annotated, { pods })).toEqual(['label moved B2 later']);
    expect(plan('B', annotated, { pods: [pods[0]] })).toEqual(['delete nB3 later']);
  });

  it.each([
    ['the canonical one over higher ones', ['A1', 'uA2', 'nA3'], ['annotate nA3 A1', 'annotate uA2 A1']],
    ['the highest when none is canonical', ['uA2', 'nA3'], ['annotate uA2 nA3']],
  ])('keeps %s, also of an old template', (_, twins, expected) => {
    expect([plan('A', twins), plan('B', [...twins, 'B4'])]).toEqual([expected, expected]);
  });

  it('keeps the null timestamp on a server that writes it', () => {
    const subject = daemonSet('A');
    subject.spec.template.metadata.creationTimestamp = null;
    expect(plan(subject, ['nA1', 'A2'])).toEqual(['annotate A2 nA1']);
  });

  it('starts again when the survivor changes', () => {
    expect(plan('A', [twin('A1', 'nA3'), twin('uA2', 'nA3'), 'nA3'])).toEqual([
      'annotate A1',
      'annotate nA3 A1',
      'annotate uA2 A1',
    ]);
  });

  it('spares a duplicate that someone keeps raising above the survivor', () => {
    const revisions = ['A1', twin('nA2', 'A1')];
    expect(plan('A', revisions)).toEqual(['renumber A1 3 later']);
    expect(plan('A', revisions, { taken: [steps('A', revisions)[0].once] })).toEqual([]);
  });

  it('deletes a duplicate that cannot be annotated', () => {
    expect(plan('A', ['A1', 'uA2'], { unpatchable: ['uA2'] })).toEqual(['delete uA2 later']);
  });

  it("needs no relabelling for a duplicate with the survivor's hash", () => {
    expect(plan('A', [twin('nA1', 'A2', { hash: 'A2' }), 'A2'], { pods: [pod('x', 'A2')] })).toEqual([
      'delete nA1 later',
    ]);
  });

  it('leaves pods alone when another template has the same hash', () => {
    expect(plan('B', ['A1', twin('nB2', 'B3', { hash: 'A1' }), 'B3'], { pods })).toEqual([
      'warn AmbiguousRevisionHash',
    ]);
  });

  it('keeps a duplicate in use when the survivor has no hash', () => {
    expect(plan('A', [twin('nA1', 'A2'), revision('A2', { hash: '' })], { pods: [pod('x', 'nA1')] })).toEqual([]);
  });

  it('writes nothing that would wake Kubernetes to identical twins', () => {
    const given = { pods: [pod('x', undefined, '9')] };
    expect(plan(daemonSet('B', { limit: 0 }), ['B1', 'B2', 'A3'], given)).toEqual(['warn IdenticalRevisions']);
    expect(plan(daemonSet('B', { limit: 0 }), ['A1', 'A2', 'B3'])).toEqual(['warn IdenticalRevisions']);
  });

  it('merges identical twins when a placeholder is on top', () => {
    expect(plan('B', ['A1', 'A2', 'pB3'])).toEqual(['annotate A1 A2']);
  });
});

describe('pruning', () => {
  const history = ['pA1', 'pB2', 'pC3'];
  it.each([
    [1, [], ['delete pA1']],
    [1, [pod('x', 'pA1')], ['delete pB2']],
    [0, [pod('x', 'pA1'), pod('y', 'pB2')], []],
    [0, [], ['delete pA1', 'delete pB2']],
    [undefined, [], []],
  ])('to a limit of %s with pods %j', (limit, pods, expected) => {
    expect(plan(daemonSet('C', { limit }), history, { pods })).toEqual(expected);
  });

  it('lets Kubernetes go first', () => {
    expect(plan(daemonSet('B', { limit: 0 }), ['A1', 'B2'])).toEqual(['delete A1 later']);
  });

  it('waits for the present template to be recorded, and for twins to be merged', () => {
    expect(plan(daemonSet('D', { limit: 0 }), history)).toEqual(['create 4']);
    expect(plan(daemonSet('C', { limit: 2 }), ['A1', 'nB2', 'B3', 'C4'])).toEqual(['annotate nB2 B3']);
  });

  it('does not delete again what a finalizer holds', () => {
    const held = revision('pA1', { deletionTimestamp: 'now' });
    expect(plan(daemonSet('B', { limit: 0 }), [held, 'pB2'])).toEqual([]);
  });
});

describe('a placeholder', () => {
  it('is named by the hash of its data and the collisions', () => {
    const data =
      '{"metadata":{},"spec":{"template":{"$patch":"replace",' +
      '"metadata":{"labels":{"app":"a"}},"spec":{"containers":[{"image":"A"}]}}}}';
    const nameOf = (bytes) => `a-y${createHash('sha256').update(bytes).digest('hex').slice(0, 9)}`;
    const drafts = [0, 1].map((collisions) => placeholderFor(daemonSet('A'), 1, collisions));
    expect(canonicalJson(drafts[0].data)).toBe(data);
    expect(drafts.map(({ metadata }) => metadata.name)).toEqual([nameOf(data), nameOf(`${data}1`)]);
  });

  it('leaves no dot or dash where a long name is cut', () => {
    const { metadata } = placeholderFor(daemonSet('A', { name: `${'a'.repeat(241)}.bbbbbbbb` }), 1);
    expect(metadata.name).toMatch(/^a{241}-y[0-9a-f]{9}$/);
  });
});

describe('the wait', () => {
  const waiting = [{ kind: 'create', after: 'create' }];

  it('ends when a need has lasted, and starts afresh after a lapse or a change of spec', () => {
    const memory = new Memory();
    expect(memory.schedule(waiting, 0, 5000)).toEqual({ due: [], nextInMs: 5000 });
    expect(memory.schedule(waiting, 4999, 5000)).toEqual({ due: [], nextInMs: 1 });
    expect(memory.schedule(waiting, 5000, 5000)).toEqual({ due: waiting, nextInMs: Infinity });
    memory.schedule([], 5001, 5000);
    expect(memory.schedule(waiting, 5002, 5000).nextInMs).toBe(5000);
    memory.refresh(daemonSet('B', { generation: 2 }), []);
    expect(memory.schedule(waiting, 20_000, 5000).nextInMs).toBe(5000);
  });
});
