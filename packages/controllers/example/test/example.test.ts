import { readFileSync } from 'node:fs';
import { Nodes, Pods, ref, strategicPatch } from '@yurt/kube';
import { startControllers } from '@yurt/runtime/testing';
import { eventually, node, pod, startControlPlane } from '@yurt/testing';
import { expect, it, onTestFinished } from 'vitest';
import { podsReady } from '../src/index.ts';
import { planLabels } from '../src/plan.ts';

it('plans nothing for a node whose label is right', () => {
  const labelled = (ready) => ({ metadata: { name: 'shop', uid: '1', resourceVersion: '1', labels: { ready } } });
  expect(planLabels(labelled('true'), [], 'ready')).toBeUndefined();
  expect(planLabels(labelled('false'), [], 'ready')).toEqual({ ready: 'true' });
});

it('follows the readiness of a node’s pods', async () => {
  const plane = await startControlPlane();
  onTestFinished(() => plane.stop());
  const { client, kubeconfig } = plane;
  await client.create(Nodes, node({ name: 'shop' }));
  const till = await client.create(Pods, pod({ name: 'till', namespace: 'default', nodeName: 'shop' }));
  const manager = await startControllers({
    kubeconfig,
    controllers: [podsReady],
    flags: { 'pods-ready-label': 'ready' },
  });
  onTestFinished(() => manager.stop());
  const label = async () => (await client.get(Nodes, ref('shop'))).metadata.labels?.ready;

  await eventually(async () => expect(await label()).toBe('false'));
  const conditions = [{ type: 'Ready', status: 'True' }];
  await client.patch(Pods, till, strategicPatch({ status: { conditions } }), { subresource: 'status' });
  await eventually(async () => expect(await label()).toBe('true'));
});

it.each(['plan.ts', 'index.ts'])('is what the manual shows: %s', (file) => {
  const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');
  expect(read('../../../../docs/write-a-controller.md')).toContain(read(`../src/${file}`));
});
