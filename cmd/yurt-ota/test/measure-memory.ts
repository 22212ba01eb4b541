// Prints the memory of the built yurt-ota on Linux. An argument names a folder with another `node` to run it on.
import { readFileSync } from 'node:fs';
import { mergePatch, Pods, ref } from '@yurt/kube';
import { startControlPlane } from '@yurt/testing';
import { createDevice } from './device.ts';

const PODS = 100;
const CHANGES = 1000;

const container = (name: string) => ({
  name,
  image: `registry.example/edge/${name}:v1.2.3`,
  env: Array.from({ length: 15 }, (_, i) => ({ name: `SETTING_NUMBER_${i}`, value: `some-value-for-${name}-${i}` })),
  resources: { limits: { cpu: '1', memory: '100Mi' } },
  ports: [{ containerPort: 80 }],
  readinessProbe: { httpGet: { path: '/ready', port: 80 } },
});

const plane = await startControlPlane();
try {
  const device = await createDevice(plane);
  const spec = { containers: [container('app'), container('sidecar')] };
  for (let i = 0; i < PODS; i++) await device.addPod({ name: `app-${i}`, spec });
  if (process.argv[2]) process.env.PATH = `${process.argv[2]}:${process.env.PATH}`;
  await device.start('--heartbeat-interval=5s', '--save-interval=30s');
  await device.child.waitForLine('the pod list is current');
  const peak = () => /VmHWM:\s*(.*)/.exec(readFileSync(`/proc/${device.child.pid}/status`, 'utf8'))?.[1];
  console.log(`pod list: ${(await device.send('GET', '/pods')).body.length} bytes; peak RSS at the start: ${peak()}`);

  for (let i = 0; i < CHANGES; i++) {
    const change = mergePatch({ metadata: { annotations: { change: String(i) } } });
    await plane.client.patch(Pods, ref(`app-${i % PODS}`, device.namespace), change);
    await device.status();
    if (i % 5 === 0) await device.send('GET', '/pods');
    if (i % 50 === 0) await device.send('GET', '/metrics');
  }
  const [version] = /(?<=nodejs_version_info\{version=")[^"]+/.exec((await device.send('GET', '/metrics')).body) ?? [];
  console.log(`peak RSS after ${CHANGES} changes: ${peak()}, on Node.js ${version}`);
} finally {
  await plane.stop();
}
