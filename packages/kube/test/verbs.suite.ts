import { eventually, pod, type ControlPlane } from '@yurt/testing';
import fc from 'fast-check';
import { beforeEach, expect, it } from 'vitest';
import {
  applyPatch,
  ClusterRoles,
  ConfigMaps,
  CustomResourceDefinitions,
  defineResource,
  formatSelector,
  ifUnchanged,
  isAlreadyExists,
  isConflict,
  isExpired,
  isForbidden,
  isInvalid,
  isNotFound,
  jsonPatch,
  Leases,
  matchesSelector,
  mergePatch,
  parseSelector,
  Pods,
  ref,
  strategicPatch,
  toMicroTime,
  type KubeClient,
  type KubeObject,
} from '../src/index.ts';

export function verbsSuite(plane: () => ControlPlane) {
  let client: KubeClient, namespace: string;
  beforeEach(async () => {
    client = await plane().connect(plane().kubeconfig, { fieldManager: 'suite' });
    namespace = await plane().createNamespace();
  });
  const create = (name, labels = {}) =>
    client.create(ConfigMaps, { metadata: { name, namespace, labels }, data: { a: '1' } });
  const namesOf = (objects) => objects.map((it) => it.metadata.name);

  it('creates, reads, replaces and deletes', async () => {
    const created = await create('c');
    expect(created.metadata.managedFields).toMatchObject([{ manager: 'suite' }]);
    expect(await client.get(ConfigMaps, created)).toEqual(created);
    expect((await client.update(ConfigMaps, { ...created, data: { b: '2' } })).data).toEqual({ b: '2' });
    await client.delete(ConfigMaps, created);
    expect(await client.find(ConfigMaps, created)).toBeUndefined();
  });

  it('stores nothing on a dry run', async () => {
    const preview = await client.create(ConfigMaps, { metadata: { generateName: 'c-', namespace } }, { dryRun: true });
    expect(preview.metadata.name).toMatch(/^c-./);
    expect(await client.list(ConfigMaps, { namespace })).toEqual([]);
  });

  it('sends merge, JSON and apply patches', async () => {
    const object = await create('c');
    const patched = async (patch, options?) => (await client.patch(ConfigMaps, object, patch, options)).data;
    expect(await patched(mergePatch({ data: { a: null, b: '2' } }))).toEqual({ b: '2' });
    expect(await patched(jsonPatch([{ op: 'replace', path: '/data/b', value: '3' }]))).toEqual({ b: '3' });
    const intent = applyPatch({ apiVersion: 'v1', kind: 'ConfigMap', data: { b: '4' } });
    await expect(patched(intent)).rejects.toSatisfy(isConflict);
    expect(await patched(intent, { force: true })).toEqual({ b: '4' });
  });

  it('writes subresources, merging lists by key in a strategic patch', async () => {
    const object = await client.create(Pods, pod({ name: 'p', namespace }));
    await client.createSubresource(Pods, object, 'binding', { metadata: { name: 'p' }, target: { name: 'n' } });
    const condition = strategicPatch({ status: { conditions: [{ type: 'Extra', status: 'True' }] } });
    const patched = await client.patch(Pods, object, condition, { subresource: 'status' });
    expect(new Set(patched.status!.conditions!.map(({ type }) => type))).toEqual(new Set(['Extra', 'PodScheduled']));
    const running = { ...patched, status: { ...patched.status, phase: 'Running' } };
    await client.update(Pods, running, { subresource: 'status' });
    await client.delete(Pods, object, { gracePeriodSeconds: 7 });
    expect(await client.list(Pods, { namespace, fieldSelector: 'spec.nodeName=n' })).toMatchObject([
      { metadata: { deletionGracePeriodSeconds: 7 }, status: { phase: 'Running' } },
    ]);
  });

  it('refuses writes whose preconditions no longer hold', async () => {
    const stale = await create('c');
    const fresh = await client.patch(ConfigMaps, stale, mergePatch(ifUnchanged(stale, { data: { a: '2' } })));
    const { resourceVersion, uid } = stale.metadata;
    await expect(client.update(ConfigMaps, stale)).rejects.toSatisfy(isConflict);
    await expect(client.patch(ConfigMaps, stale, mergePatch(ifUnchanged(stale, { data: null })))).rejects.toSatisfy(
      isConflict,
    );
    await expect(client.delete(ConfigMaps, stale, { preconditions: { resourceVersion } })).rejects.toSatisfy(
      isConflict,
    );
    await expect(client.delete(ConfigMaps, stale, { preconditions: { uid: 'other' } })).rejects.toSatisfy(isConflict);
    expect(await client.get(ConfigMaps, stale)).toEqual(fresh);
    await client.delete(ConfigMaps, stale, { preconditions: { uid } });
  });

  it('tells refusals apart, and names the verb and resource', async () => {
    await create('c');
    const nobody = await plane().connect(await plane().kubeconfigFor({ user: 'nobody' }));
    const attempts = [
      create('c'),
      create('Not Valid'),
      client.get(Pods, ref('p', namespace)),
      nobody.find(Leases, ref('l', namespace)),
    ];
    const errors = await Promise.all(attempts.map((attempt) => attempt.catch((error) => error)));
    const predicates = [isAlreadyExists, isInvalid, isNotFound, isForbidden, isConflict, isExpired];
    expect(errors.map((error) => predicates.filter((is) => is(error)))).toEqual(
      predicates.slice(0, 4).map((is) => [is]),
    );
    expect(errors[1].causes).toMatchObject([{ field: 'metadata.name' }]);
    expect(errors[3].message).toMatch(`get leases.coordination.k8s.io ${namespace}/l: `);
  });

  it('keeps any name inside its own path segment', async () => {
    const role = await client.create(ClusterRoles, { metadata: { name: 'a:b c?d#é' } });
    expect(await client.get(ClusterRoles, role)).toEqual(role);
    await create('c');
    for (const name of ['', '.', '..', 'c/status']) {
      await expect(client.delete(ConfigMaps, ref(name, namespace))).rejects.toThrow('not a valid object name');
    }
    expect(await client.list(ConfigMaps, { namespace })).toHaveLength(1);
  });

  it('does not take a forgotten namespace for a missing object', async () => {
    await create('c');
    await expect(client.find(ConfigMaps, ref('c'))).rejects.toThrow('ConfigMap "c" needs a namespace');
  });

  it('pages through one snapshot', async () => {
    for (const name of 'abcde') await create(name);
    const pages: string[][] = [];
    const versions = new Set();
    for await (const { items, resourceVersion } of client.listPages(ConfigMaps, { namespace, pageSize: 2 })) {
      pages.push(namesOf(items));
      versions.add(resourceVersion);
      await create(`late-${pages.length}`);
    }
    expect([pages, versions.size]).toEqual([[['a', 'b'], ['c', 'd'], ['e']], 1]);
  });

  it('fails a list and a watch whose history was compacted', async () => {
    const { resourceVersion } = (await create('a')).metadata;
    await create('b');
    const pages = client.listPages(ConfigMaps, { namespace, pageSize: 1 });
    await pages.next();
    await plane().compactEtcd();
    await expect(pages.next()).rejects.toSatisfy(isExpired);
    await expect(client.watch(ConfigMaps, { namespace, resourceVersion }).next()).rejects.toSatisfy(isExpired);
  });

  it('watches from a version, giving the same values as a list', async () => {
    const { resourceVersion } = (await create('start')).metadata;
    const spec = { renewTime: toMicroTime(1_700_000_000_123) };
    const lease = await client.create(Leases, { metadata: { name: 'l', namespace }, spec });
    await client.patch(Leases, lease, mergePatch({ spec: { holderIdentity: 'h' } }));
    const [listed] = await client.list(Leases, { namespace });
    await client.delete(Leases, lease);
    const events: unknown[] = [];
    for await (const event of client.watch(Leases, { namespace, resourceVersion })) if (events.push(event) === 3) break;
    expect(events).toStrictEqual([
      { type: 'ADDED', object: lease },
      { type: 'MODIFIED', object: listed },
      { type: 'DELETED', object: expect.objectContaining({ kind: 'Lease' }) },
    ]);
    expect(listed!.spec!.renewTime).toBe('2023-11-14T22:13:20.123000Z');
  });

  it('ends a watch quietly when the server does', async () => {
    expect(await Array.fromAsync(client.watch(Leases, { namespace, timeoutSeconds: 1 }))).toEqual([]);
  });

  it('keeps fields that no type of ours knows', async () => {
    const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
    await client.create(CustomResourceDefinitions, {
      metadata: { name: 'gadgets.example.com' },
      spec: {
        group: 'example.com',
        scope: 'Cluster',
        names: { kind: 'Gadget', plural: 'gadgets' },
        versions: [{ name: 'v1', served: true, storage: true, schema }],
      },
    });
    const Gadgets = defineResource<KubeObject & { spec: object }>({
      apiVersion: 'example.com/v1',
      kind: 'Gadget',
      plural: 'gadgets',
      namespaced: false,
    });
    const spec = { future: [{ default: 1, continue: false }], $ref: '2024-01-01T00:00:00Z' };
    await eventually(() => client.create(Gadgets, { metadata: { name: 'g' }, spec }));
    const [listed] = await client.list(Gadgets);
    await client.update(Gadgets, { ...listed!, spec: { ...listed!.spec, updated: true } });
    const patched = await client.patch(Gadgets, ref('g'), mergePatch({ spec: { patched: true } }));
    expect(patched.spec).toEqual({ ...spec, updated: true, patched: true });
  });

  it('selects the same objects as the API server', async () => {
    const labelSets = [
      {},
      { a: 'x' },
      { a: '' },
      { a: 'y', constructor: 'x' },
      { 'b.io/c': 'y' },
      { a: 'x', 'b.io/c': 'x' },
    ];
    const all = await Promise.all(labelSets.map((labels, i) => create(`c${i}`, labels)));
    const key = fc.constantFrom('a', 'b.io/c', 'constructor');
    const value = fc.constantFrom('x', 'y', '');
    const expression = fc.oneof(
      fc.record({ key, operator: fc.constantFrom('In', 'NotIn'), values: fc.uniqueArray(value, { minLength: 1 }) }),
      fc.record({ key, operator: fc.constantFrom('Exists', 'DoesNotExist') }),
    );
    const selectors = fc.record({
      matchLabels: fc.dictionary(key, value, { maxKeys: 1 }),
      matchExpressions: fc.array(expression, { maxLength: 2 }),
    });
    await fc.assert(
      fc.asyncProperty(selectors, async (selector) => {
        const listed = await client.list(ConfigMaps, { namespace, labelSelector: formatSelector(selector) });
        expect(namesOf(listed)).toEqual(namesOf(all.filter((it) => matchesSelector(selector, it.metadata.labels))));
      }),
      { seed: 1, numRuns: 150 },
    );
  });

  it('takes the selectors that the API server takes, to mean the same', async () => {
    const all = await Promise.all([{}, { a: 'x' }, { a: '' }, { a: 'y', in: 'x' }].map((it, i) => create(`c${i}`, it)));
    const tails = ['', '=x', ' == y', '!=x', '=', '!= ', ' in (x,y)', ' notin(x)', ' in ()', ' in (y,)', ' in (,x)'];
    const wrong = [' in (x', ' in x', '=x y', '=!x', '=-x', ' in (x y)', ')', '=(x)'];
    const parts = fc.tuple(
      fc.constantFrom('a', ' a', 'a ', 'in', '!a', '-a', 'A/a', ''),
      fc.constantFrom(...tails, ...tails, ...wrong),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(parts, { minLength: 1, maxLength: 2 }), async (requirements) => {
        const labelSelector = requirements.map((each) => each.join('')).join(',');
        const select = async () => {
          const selector = parseSelector(labelSelector);
          return all.filter((it) => matchesSelector(selector, it.metadata.labels));
        };
        const theirs = await client.list(ConfigMaps, { namespace, labelSelector }).then(namesOf, () => 'refused');
        expect(await select().then(namesOf, () => 'refused'), labelSelector).toEqual(theirs);
      }),
      { seed: 1, numRuns: 300 },
    );
  });
}
