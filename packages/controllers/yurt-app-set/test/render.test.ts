import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { RenderError, renderWorkload, selectPools, specProblem, tweaksChanged } from '../src/render/index.ts';
import { patching, template, wire } from './templates.ts';

const POOL = 'apps.openyurt.io/pool-name';
const REVISION = 'apps.openyurt.io/controller-revision-hash';
const OWN_LABELS = { [POOL]: 'a', [REVISION]: 'web-1', 'apps.openyurt.io/ref-yurtappset': 'web' };
const OWNER = {
  apiVersion: 'apps.openyurt.io/v1beta1',
  kind: 'YurtAppSet',
  name: 'web',
  uid: 'u',
  controller: true,
  blockOwnerDeletion: true,
};
const CONTAINER = '/spec/template/spec/containers/0';

const pool = (name, labels?) => ({ metadata: { name, labels } });
const setOf = (workloadTweaks = [], workloadTemplate = { deploymentTemplate: template() }, spec = {}) => ({
  metadata: { name: 'web', namespace: 'ns', uid: 'u' },
  spec: { workload: { workloadTemplate, workloadTweaks }, ...spec },
});
const render = (set, more = {}) => renderWorkload({ set, pool: pool('a'), revision: 'web-1', ...more });
const patched = (container, ...patches) =>
  render(setOf([patching(...patches)], { deploymentTemplate: template(container) }));
const containerOf = (workload) => workload.spec.template.spec.containers[0];

describe('a workload', () => {
  it('is tied to its set, pool and revision', () => {
    expect(render(setOf())).toEqual({
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: {
        generateName: 'web-a-',
        namespace: 'ns',
        labels: OWN_LABELS,
        annotations: { 'apps.openyurt.io/ref-nodepool': 'a', 'yurt-manager/applied-tweaks': 'web-1:' },
        ownerReferences: [OWNER],
      },
      spec: {
        selector: { matchLabels: { app: 'a', [POOL]: 'a' } },
        strategy: {},
        template: {
          metadata: { labels: { app: 'a', [POOL]: 'a', [REVISION]: 'web-1' } },
          spec: {
            containers: [{ name: 'c', image: 'nginx', resources: {} }],
            nodeSelector: { 'apps.openyurt.io/nodepool': 'a' },
          },
        },
      },
    });
  });

  it("gives the template's labels to the pods of a StatefulSet only", () => {
    const labelled = { ...template(), metadata: { labels: { tier: 'db' } } };
    const both = ['statefulSetTemplate', 'deploymentTemplate'].map((key) => render(setOf([], { [key]: labelled })));
    expect(both.map(({ metadata }) => metadata.labels.tier)).toEqual(['db', 'db']);
    expect(both.map(({ spec }) => spec.template.metadata.labels.tier)).toEqual(['db', undefined]);
  });

  it('gets matchLabels beside a selector of expressions', () => {
    const matchExpressions = [{ key: 'app', operator: 'Exists' }];
    const set = setOf([], { deploymentTemplate: template({}, { selector: { matchExpressions } }) });
    expect(render(set).spec.selector).toEqual({ matchExpressions, matchLabels: { [POOL]: 'a' } });
  });

  it('has a name that suits its kind', () => {
    const prefix = (key, name) => render(setOf([], { [key]: template() }), { pool: pool(name) }).metadata.generateName;
    expect(prefix('statefulSetTemplate', 'p'.repeat(60))).toBe(`web-${'p'.repeat(43)}`);
    expect(prefix('statefulSetTemplate', 'a.b')).toBe('web-');
    expect(prefix('deploymentTemplate', 'a.b')).toBe('web-a.b-');
    expect(prefix('deploymentTemplate', 'p'.repeat(253))).toBe('web-');
  });

  it('keeps what others put on the live one, and its replicas unless the set has some', () => {
    const kept = { name: 'web-a-x', resourceVersion: '7', finalizers: ['a/b'] };
    const existing = {
      metadata: { ...kept, labels: { x: 'y' }, ownerReferences: [OWNER, { uid: 'o' }] },
      spec: { replicas: 9, paused: true },
    };
    const { metadata, spec } = render(setOf(), { existing });
    expect(metadata).toMatchObject({
      ...kept,
      labels: { x: 'y', ...OWN_LABELS },
      ownerReferences: [{ uid: 'o' }, OWNER],
    });
    expect([spec.replicas, spec.paused]).toEqual([9, undefined]);
    expect(render(setOf([{ pools: ['a'], tweaks: { replicas: 0 } }]), { existing }).spec.replicas).toBe(0);
  });
});

describe('tweaks', () => {
  it("let a patch beat a later entry's replicas, in its own pools only", () => {
    const set = setOf([patching(['replace', '/spec/replicas', 5]), { pools: ['a', 'b'], tweaks: { replicas: 2 } }]);
    expect(['a', 'b'].map((name) => render(set, { pool: pool(name) }).spec.replicas)).toEqual([5, 2]);
  });

  it('set the image of containers and init containers by name', () => {
    const containerImages = ['c', 'init', 'ghost'].map((name) => ({ name, targetImage: `${name}:2` }));
    const deploymentTemplate = template({}, {}, { initContainers: [{ name: 'init' }, { name: 'x', image: 'x:1' }] });
    const { spec } = render(setOf([{ pools: ['a'], tweaks: { containerImages } }], { deploymentTemplate })).spec
      .template;
    expect([...spec.containers, ...spec.initContainers].map(({ image }) => image)).toEqual(['c:2', 'init:2', 'x:1']);
  });

  it('count as changed when other entries match, unless the Go manager wrote the workload last', () => {
    const set = setOf([{ nodepoolSelector: { matchLabels: { big: 'yes' } }, tweaks: { replicas: 3 } }]);
    const [{ metadata }, big] = [render(set), pool('a', { big: 'yes' })];
    expect(tweaksChanged(set, pool('a'), { metadata })).toBe(false);
    expect(tweaksChanged(set, big, { metadata })).toBe(true);
    expect(tweaksChanged(set, big, { metadata: { labels: metadata.labels } })).toBe(false);
    expect(tweaksChanged(set, big, { metadata: { ...metadata, labels: { [REVISION]: 'web-2' } } })).toBe(false);
  });
});

describe('a patch', () => {
  const [A, B] = [{ name: 'A', value: 'x' }, { name: 'B' }];

  it.each([
    [
      'appends with the name of the pool',
      ['add', '-', { name: 'P', value: 'x-{{nodepool-name}}' }],
      [A, B, { name: 'P', value: 'x-a' }],
    ],
    ['inserts a clean item', ['add', '0', { name: 'P' }], [{ name: 'P' }, A, B]],
    ['appends at -1', ['add', '-1', { name: 'P' }], [A, B, { name: 'P' }]],
    ['removes an item without a trace', ['remove', '0'], [B]],
    ['removes from the end', ['remove', '-1'], [A]],
    ['removes a member', ['remove', '0/value'], [{ name: 'A' }, B]],
    ['lays an item over the old one', ['replace', '0', { name: 'P' }], [{ name: 'P', value: 'x' }, B]],
    ['replaces a missing member', ['replace', '1/value', 'y'], [A, { name: 'B', value: 'y' }]],
    ['drops an unknown field', ['add', '1/colour', 'red'], [A, B]],
  ])('%s', (_, [operation, path, value], expected) => {
    expect(containerOf(patched({ env: [A, B] }, [operation, `${CONTAINER}/env/${path as string}`, value])).env).toEqual(
      expected,
    );
  });

  it('gives a list the new length, and clears it without a value', () => {
    const envAfter = (value) => containerOf(patched({ env: [A, B] }, ['replace', `${CONTAINER}/env`, value])).env;
    expect(envAfter([{ name: 'P' }])).toEqual([{ name: 'P', value: 'x' }]);
    expect(envAfter(undefined)).toBeUndefined();
  });

  it('merges labels, whatever their keys', () => {
    const added = { foo: 'bar', constructor: 'c', '{{nodepool-name}}': 'k' };
    const { metadata } = patched({}, ['add', '/metadata/labels', added], ['add', '/metadata/labels/x~1y', 'z']);
    expect(metadata.labels).toEqual({ ...OWN_LABELS, foo: 'bar', constructor: 'c', a: 'k', 'x/y': 'z' });
  });

  it.each([
    ['a missing parent', ['add', `${CONTAINER}/env/-`, {}], '"env" does not exist'],
    ['removal of a missing member', ['remove', '/spec/paused'], '"paused" does not exist'],
    ['a result of the wrong type', ['add', '/spec/replicas', 'many'], 'spec.replicas'],
    ['the whole object', ['replace', '', {}], 'must begin with'],
    ['removal of the spec', ['remove', '/spec'], 'without a selector'],
    ['a path through __proto__', ['add', '/__proto__/x', 1], '__proto__'],
    ['a path through constructor', ['add', '/constructor/prototype/x', 1], '"constructor" does not exist'],
    ['__proto__ in a value', ['add', '/spec', JSON.parse('{"__proto__":{"x":1}}')], '__proto__'],
    ["a list's length", ['replace', '/spec/template/spec/containers/length', 1e9], 'not an index'],
    ['a huge index', ['add', '/spec/template/spec/containers/4294967294', {}], 'out of range'],
    ['a deep path', ['add', '/a'.repeat(100_000), 1], 'at most 32'],
    ['a deep value', ['add', '/spec/x', JSON.parse('['.repeat(9000) + ']'.repeat(9000))], 'at most 32'],
  ])('is refused for %s', (_, patch, words) => {
    expect(() => patched({}, patch)).toThrow(
      expect.objectContaining({ name: 'RenderError', message: expect.stringContaining(words) }),
    );
  });

  it('never pollutes, changes the set, or decides what, where and whose the workload is', () => {
    const word = fc.constantFrom(
      ...'__proto__ constructor prototype toString length polluted name namespace generateName uid kind'.split(' '),
      ...'apiVersion ownerReferences labels metadata spec 0 - -1 99999999999999999999 1e9'.split(' '),
    );
    const start = fc.constantFrom(
      '',
      '',
      '/metadata',
      '/metadata',
      '/metadata/labels',
      '/spec',
      CONTAINER,
      '/spec/template/spec/containers',
    );
    const path = fc
      .tuple(start, fc.array(word, { minLength: 1, maxLength: 2 }))
      .map(([head, rest]) => [head, ...rest].join('/'));
    const value = fc.oneof(word, fc.object({ key: word, values: [word, fc.constant(null)], maxDepth: 2 }).map(wire));
    const patch = fc.tuple(fc.constantFrom('add', 'replace', 'remove'), path, value);
    const builtIns = () =>
      [Object, Object.prototype, Array.prototype, Object.prototype.toString].map((each) =>
        Object.entries(Object.getOwnPropertyDescriptors(each)),
      );
    const before = builtIns();
    let [built, refused] = [0, 0];

    const holds = (patches) => {
      const set = setOf([patching(...patches)]);
      const text = JSON.stringify(set);
      let workload;
      try {
        workload = render(set);
      } catch (error) {
        if (!(error instanceof RenderError)) throw error;
      }
      expect(JSON.stringify(set)).toBe(text);
      if (!workload) {
        refused++;
        return;
      }
      built++;
      const { labels, annotations: _, ...identity } = workload.metadata;
      expect([workload.apiVersion, workload.kind]).toEqual(['apps/v1', 'Deployment']);
      expect(identity).toEqual({ generateName: 'web-a-', namespace: 'ns', ownerReferences: [OWNER] });
      expect(labels).toMatchObject(OWN_LABELS);
    };
    fc.assert(fc.property(fc.array(patch, { minLength: 1, maxLength: 2 }), holds), { seed: 9, numRuns: 1500 });
    expect(builtIns()).toEqual(before);
    expect(Math.min(built, refused)).toBeGreaterThan(100);
  });
});

describe('a spec', () => {
  it('selects the pools that it names or matches, in order', () => {
    const pools = [pool('c'), pool('b', { x: 'y' }), pool('a')];
    const names = (spec) => selectPools(setOf([], undefined, spec), pools).map(({ metadata }) => metadata.name);
    expect(names({ pools: ['a', 'ghost'], nodepoolSelector: { matchLabels: { x: 'y' } } })).toEqual(['a', 'b']);
    expect(names({})).toEqual([]);
    expect(names({ nodepoolSelector: {} })).toEqual(['a', 'b', 'c']);
  });

  const requiring = (operator, values?) => ({
    nodepoolSelector: { matchExpressions: [{ key: 'k', operator, values }] },
  });
  it.each([
    [undefined, setOf([], undefined, requiring('In', ['v']))],
    ['spec.nodepoolSelector', setOf([], undefined, requiring('Near', ['v']))],
    ['spec.nodepoolSelector', setOf([], undefined, requiring('In'))],
    ['spec.nodepoolSelector', setOf([], undefined, requiring('Exists', ['v']))],
    ['spec.workload.workloadTweaks[0].nodepoolSelector', setOf([{ ...requiring('In', ['a b']), tweaks: {} }])],
    ['spec.revisionHistoryLimit', setOf([], undefined, { revisionHistoryLimit: -1 })],
    ['spec.workload', setOf([], { deploymentTemplate: { spec: 'x' } })],
    ['spec.workload.WorkloadTemplate', { metadata: {} }],
  ])('has its problem at %s', (field, set) => {
    expect(specProblem(set)?.field).toBe(field);
  });
});
