import { Events, mergePatch, Nodes, Pods, ref, strategicPatch } from '@yurt/kube';
import { startControllers } from '@yurt/runtime/testing';
import { eventually, node, pod, startControlPlane, startFaultProxy } from '@yurt/testing';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { podBinding } from '../src/index.ts';
import { DURATION, EDGE, SAVED_DEFAULTS, tolerate, tolerateBoth } from './names.ts';

let plane, client, proxy, manager;

beforeAll(async () => {
  plane = await startControlPlane();
  ({ client } = plane);
  proxy = await startFaultProxy(plane);
  manager = await startControllers({ kubeconfig: proxy.kubeconfig, controllers: [podBinding] });
});
afterAll(async () => {
  await manager?.stop();
  await plane?.stop();
});

const addNode = (name, annotations = {}, labels = EDGE) => client.create(Nodes, node({ name, annotations, labels }));
const addPod = (name, nodeName, fields = {}) =>
  client.create(Pods, pod({ name, namespace: 'default', nodeName, ...fields }));
const annotate = (name, annotations) => client.patch(Nodes, ref(name), mergePatch({ metadata: { annotations } }));
const read = (name) => client.get(Pods, ref(name, 'default'));
const expectSeconds = (name, seconds) =>
  eventually(async () => {
    const found = await read(name);
    expect(found.spec.tolerations).toEqual(tolerateBoth(seconds));
    return found;
  });
const runsFor = (name) => manager.logs.filter(({ msg, key }) => msg === 'reconciled' && key === name).length;

let markers = 0;
/** Resolves once the controller has dealt with a node and a pod that were made after everything so far. */
async function catchUp() {
  const name = `marker-${++markers}`;
  await addNode(name, { [DURATION]: '1s' });
  await addPod(name, name);
  await expectSeconds(name, 1);
}

it('follows a node’s autonomy, and gives the pod back as it was', async () => {
  await addNode('shop');
  await addPod('till', 'shop', { annotations: { owner: 'retail' } });

  await annotate('shop', { [DURATION]: '1h30m' });
  expect((await expectSeconds('till', 5400)).metadata.annotations).toEqual({ owner: 'retail', ...SAVED_DEFAULTS });
  await annotate('shop', { [DURATION]: '0' });
  expect((await expectSeconds('till', undefined)).metadata.annotations).toEqual({ owner: 'retail', ...SAVED_DEFAULTS });
  await annotate('shop', { [DURATION]: null });
  expect((await expectSeconds('till', 300)).metadata.annotations).toEqual({ owner: 'retail' });
  await annotate('shop', { 'apps.openyurt.io/binding': 'true' });
  await expectSeconds('till', undefined);
});

it('handles a pod that is bound later, and undoes an edit of its seconds', async () => {
  await addNode('depot', { [DURATION]: '1h' });
  const created = await addPod('scanner', undefined);
  const binding = { apiVersion: 'v1', kind: 'Binding', metadata: { name: 'scanner' }, target: { name: 'depot' } };
  await client.createSubresource(Pods, created, 'binding', binding);
  await expectSeconds('scanner', 3600);
  await client.patch(Pods, created, mergePatch({ spec: { tolerations: tolerateBoth(5) } }));
  await expectSeconds('scanner', 3600);
});

it('handles a node that comes after its pods, and one that gets the edge label later', async () => {
  await addPod('early', 'late');
  await addNode('cloud', { [DURATION]: '1h' }, {});
  await addPod('unlabelled', 'cloud');
  await catchUp();
  await expectSeconds('unlabelled', 300);

  await addNode('late', { [DURATION]: '1h' });
  await client.patch(Nodes, ref('cloud'), mergePatch({ metadata: { labels: EDGE } }));
  await expectSeconds('early', 3600);
  await expectSeconds('unlabelled', 3600);
});

it('can write a pod that tolerates another taint for the largest 64-bit number of seconds', async () => {
  await addNode('vault', { [DURATION]: '1h' });
  const spec = { tolerations: [tolerate('example.com/drain', 'MAX')] };
  const manifest = { apiVersion: 'v1', kind: 'Pod', ...pod({ name: 'safe', nodeName: 'vault', spec }) };
  await plane.kubectl(['create', '-f', '-'], {
    input: JSON.stringify(manifest).replace('"MAX"', '9223372036854775807'),
  });
  await eventually(async () => expect((await read('safe')).spec.tolerations.slice(1)).toEqual(tolerateBoth(3600)));
});

it('warns once of each invalid duration, even on a node with no pods and no edge label', async () => {
  const warnings = async () =>
    (await client.list(Events, { fieldSelector: 'involvedObject.name=typo' }))
      .map(({ type, reason, count, message }) => `${type} ${reason} ${/".*"/.exec(message)[0]} x${count}`)
      .toSorted();
  await addNode('typo', { [DURATION]: '1d' }, {});
  await eventually(async () => expect(await warnings()).toHaveLength(1));

  await client.patch(Nodes, ref('typo'), mergePatch({ metadata: { labels: EDGE } }));
  await eventually(() => expect(runsFor('typo')).toBe(2));
  await annotate('typo', { [DURATION]: '2d' });
  await eventually(async () => expect(await warnings()).toHaveLength(2));
  expect(await warnings()).toEqual([
    'Warning InvalidAutonomyDuration "1d" x1',
    'Warning InvalidAutonomyDuration "2d" x1',
  ]);
});

it('sets the other pods of a node while one cannot be written, and that one afterwards', async () => {
  await addNode('mill');
  await Promise.all([addPod('stuck', 'mill'), addPod('free', 'mill')]);
  const rule = proxy.respond({ method: 'PATCH', path: '/pods/stuck' }, { status: 500 });
  await annotate('mill', { [DURATION]: '1h' });
  await expectSeconds('free', 3600);
  await expectSeconds('stuck', 300);
  rule.release();
  await expectSeconds('stuck', 3600);
});

it('is not woken by its own writes, by status reports or by the deletion of a pod', async () => {
  await addNode('farm', { [DURATION]: '1h' });
  await catchUp();
  await eventually(() => expect(runsFor('farm')).toBe(1));
  const created = await addPod('pump', 'farm');
  await expectSeconds('pump', 3600);

  const status = strategicPatch({ status: { conditions: [{ type: 'Ready', status: 'True' }] } });
  await client.patch(Pods, created, status, { subresource: 'status' });
  await client.patch(Nodes, ref('farm'), status, { subresource: 'status' });
  await annotate('farm', { [DURATION]: '60m' });
  await client.delete(Pods, created, { gracePeriodSeconds: 0 });
  await catchUp();
  expect(runsFor('farm')).toBe(2);
});

it('after a restart, writes only the pod whose node changed meanwhile', async () => {
  await Promise.all(['kept', 'changed'].map((name) => addNode(name, { [DURATION]: '1h' })));
  await Promise.all(['kept', 'changed'].map((name) => addPod(name, name).then(() => expectSeconds(name, 3600))));
  await manager.stop();
  await annotate('changed', { [DURATION]: null });

  manager = await startControllers({ kubeconfig: proxy.kubeconfig, controllers: [podBinding] });
  await expectSeconds('changed', 300);
  await eventually(() => expect([runsFor('kept'), runsFor('changed')]).toEqual([1, 1]));
  expect(manager.writes.filter(({ method }) => method === 'PATCH')).toHaveLength(1);
});
