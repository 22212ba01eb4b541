import path from 'node:path';
import { Pods } from '@yurt/kube';
import { run } from '@yurt/testing';
import { expect, it, onTestFinished } from 'vitest';
import { podTraits } from '../src/bench/objects.ts';
import { formatTable, Results } from '../src/bench/results.ts';
import { Rig } from '../src/bench/rig.ts';

it('judges each goal by the medians, and shows the spread', () => {
  const results = new Results(() => {});
  const memory = { name: 'Memory', unit: 'MB', goal: { ofPeer: 0.5 } };
  for (const value of [100, 900, 110]) results.add(memory, 'ours', value);
  for (const value of [400, 420]) results.add(memory, 'peer', value);
  results.add({ name: 'Delay', unit: 'ms', goal: { atMost: 10 } }, 'ours', 12.345);
  results.add({ ...memory, name: 'No peer' }, 'ours', 1);

  expect(formatTable(results.rows).split('\n').slice(2)).toEqual([
    '| Memory | 110 MB (100–900) | 410 MB (400–420) | 0.27 | ≤ 0.5 × peer: met |',
    '| Delay | 12.3 ms |  |  | ≤ 10 ms: **missed** |',
    '| No peer | 1 MB |  |  | ≤ 0.5 × peer: **missed** |',
  ]);
  expect(() => results.add(memory, 'ours', NaN)).toThrow('could not be measured');
});

it('makes pods of 4 to 5 kB that the API server serves, each with its own traits', async () => {
  const rig = await Rig.start();
  onTestFinished(() => rig.plane.stop());
  await rig.growTo(3);
  const pods = await rig.plane.client.list(Pods);
  expect(new Set(pods.map(({ metadata }) => metadata.uid)).size).toBe(30);

  const { name, namespace, uid, nodeName, ip, ownerUid, startedAt } = podTraits(2, 7);
  const pod = pods.find(({ metadata }) => metadata.name === name);
  expect(pod).toMatchObject({
    metadata: { namespace, uid, ownerReferences: [{ uid: ownerUid }], managedFields: [{}, {}] },
    spec: { nodeName },
    status: { podIP: ip },
  });
  expect(Date.parse(pod.status.startTime)).toBe(startedAt * 1000);
  expect(Math.floor(JSON.stringify(pod).length / 1000)).toBe(4);
});

it('names a scenario that it does not have', async () => {
  const { code, stderr } = await run(process.execPath, [
    path.join(import.meta.dirname, '../src/bench/main.ts'),
    '--only=stedy',
  ]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^hack\/bench: --only: "stedy" is not one of .*steady/)]);
});
