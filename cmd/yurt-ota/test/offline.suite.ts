import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { Pods } from '@yurt/kube';
import { eventually, parseMetrics, type ControlPlane } from '@yurt/testing';
import { expect, it } from 'vitest';
import { createDevice, type Device } from './device.ts';

const OFFLINE = [503, 'OTA upgrade is not allowed when node is disconnected to cloud'];

const savedNames = ({ stateFile }: Device) =>
  JSON.parse(readFileSync(stateFile, 'utf8')).podList.items.map(
    (pod: { metadata: { name: string } }) => pod.metadata.name,
  );
const untilSaved = (device: Device, ...names: string[]) => eventually(() => expect(savedNames(device)).toEqual(names));

export function offlineSuite(plane: () => ControlPlane): void {
  it('lists pods and refuses requests, also after a restart, and catches up on its return', async () => {
    await using device = await createDevice(plane());
    const old = await device.addPod({ name: 'app' });
    await device.start();
    await untilSaved(device, 'app');
    expect(statSync(device.stateFile).mode & 0o777).toBe(0o600);
    const { body } = await device.send('GET', '/pods');

    await device.link.down();
    await device.untilOnline(false);
    const { lastContact } = await device.status();
    expect((await device.send('GET', '/pods')).body).toBe(body);
    expect(await device.child.stop()).toEqual({ code: 0, signal: null });

    await device.start();
    expect((await device.send('GET', '/pods')).body).toBe(body);
    expect(await device.status()).toMatchObject({ online: false, lastContact, pods: [{ state: 'available' }] });
    expect((await device.send('GET', '/readyz')).status).toBe(200);
    for (const verb of ['update', 'upgrade', 'imagepull']) expect(await device.post('app', verb)).toEqual(OFFLINE);

    await plane().client.delete(Pods, old, { gracePeriodSeconds: 0 });
    await device.addPod({ name: 'new' });
    await device.link.up();
    await untilSaved(device, 'new');
    await device.untilOnline();
    expect(device.link.seen({ write: true })).toEqual([]);
  });

  it('notices a link that swallows everything, and then refuses without asking', async () => {
    await using device = await createDevice(plane());
    await device.addPod({ name: 'app' });
    await device.start('--heartbeat-timeout=1s');
    await device.untilListed('app');
    await device.untilOnline();
    const silence = device.link.hold({});
    device.link.freezeWatches({}, { times: 1 });
    await device.untilOnline(false);
    expect(await device.post('app')).toEqual(OFFLINE);
    expect(device.link.seen({ path: '/pods/app' })).toEqual([]);

    await device.addPod({ name: 'new' });
    silence.release();
    await device.untilOnline();
    await device.untilListed('app', 'new');
    expect(device.link.seen({ write: true })).toEqual([]);
  });

  it('refuses a request that is the first to meet the silence', async () => {
    await using device = await createDevice(plane());
    await device.addPod({ name: 'app' });
    await device.start('--heartbeat-timeout=1s');
    device.link.hold({ path: '/pods/app' });
    await eventually(async () => {
      expect(await device.post('app')).toEqual(OFFLINE);
      expect(device.link.seen({ path: '/pods/app' })).not.toEqual([]);
    });
    expect(device.link.seen({ write: true })).toEqual([]);
  });

  it.each([401, 404, 502])('is offline, and keeps its list, while every answer is a %i', async (status) => {
    await using device = await createDevice(plane());
    await device.addPod({ name: 'app' });
    await device.start();
    await untilSaved(device, 'app');
    device.link.respond({}, { status });
    device.link.dropConnections();
    const refused = () => device.link.seen({ path: '/pods' }).filter((request) => request.status === status);
    await eventually(() => expect(refused().length).toBeGreaterThan(2));
    await device.untilOnline(false);
    expect(await device.podNames()).toEqual(['app']);
    await device.child.stop();
    expect(savedNames(device)).toEqual(['app']);
  });

  it('starts for the first time without the cloud, and saves no empty list', async () => {
    await using device = await createDevice(plane());
    await device.link.down();
    await device.start();
    expect(await device.status()).toEqual({ node: device.name, online: false, pods: [] });
    expect(await device.podNames()).toEqual([]);
    expect((await device.send('GET', '/readyz')).status).toBe(500);
    await device.child.stop();
    expect(existsSync(device.stateFile)).toBe(false);
  });

  it('reports a corrupt state file without quoting it, keeps it aside and replaces it', async () => {
    await using device = await createDevice(plane());
    await device.addPod({ name: 'app' });
    mkdirSync(device.stateDir);
    writeFileSync(device.stateFile, '{"version":1,hunter2');
    await device.start();
    await device.child.waitForLine('the state file is corrupt');
    await untilSaved(device, 'app');
    expect(readFileSync(`${device.stateFile}.corrupt`, 'utf8')).toBe('{"version":1,hunter2');
    expect(device.child.output).not.toContain('hunter2');
  });

  it('writes once in an interval however much changes, and once more as it stops', async () => {
    await using device = await createDevice(plane());
    await device.start('--save-interval=1h');
    await untilSaved(device);
    for (const name of ['a', 'b', 'c']) await device.addPod({ name });
    await device.untilListed('a', 'b', 'c');
    expect(savedNames(device)).toEqual([]);
    await device.child.stop();
    expect(savedNames(device)).toEqual(['a', 'b', 'c']);
  });

  it('goes on serving while it cannot save, and saves once it can', async () => {
    await using device = await createDevice(plane());
    await device.addPod({ name: 'app' });
    const obstacle = `${device.stateDir}/.pods.json.tmp`;
    mkdirSync(obstacle, { recursive: true });
    await device.start();
    await device.child.waitForLine('cannot save the pod list');
    expect(await device.podNames()).toEqual(['app']);
    const metrics = parseMetrics((await device.send('GET', '/metrics')).body);
    expect(metrics.value('yurt_ota_state_writes_total', { result: 'error' })).toBeGreaterThan(0);
    rmSync(obstacle, { recursive: true });
    await untilSaved(device, 'app');
  });
}
