import { chmodSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, watch, writeFileSync } from 'node:fs';
import path from 'node:path';
import { ConfigMaps, Pods } from '@yurt/kube';
import { eventually, grantRights, type ControlPlane } from '@yurt/testing';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { createDevice, type Device } from './device.ts';

export function staticPodsSuite(plane: () => ControlPlane): void {
  let device: Device;
  const manifest = (name: string) => path.join(device.manifestDir, `${name}.yaml`);
  const read = (file: string) => readFileSync(file, 'utf8');
  const backup = (name: string) => read(path.join(device.stateDir, 'backups', `${name}.bak`));

  /** Gives the name of the mirror pod. */
  async function addSet(set: string, data?: Record<string, string>): Promise<string> {
    const metadata = { name: `yurt-static-set-${set}`, namespace: device.namespace };
    if (data) await plane().client.create(ConfigMaps, { metadata, data });
    writeFileSync(manifest(set), 'old');
    return (await device.addStaticPod(`${set}-${device.name}`)).metadata.name;
  }

  beforeAll(async () => {
    device = await createDevice(plane());
    await device.start();
  });
  afterAll(() => device.child.kill());

  it('needs the right to read ConfigMaps, and then a ConfigMap', async () => {
    const name = await addSet('bare');
    expect(await device.post(name)).toEqual([500, 'Static pod pre-check failed']);
    await grantRights(plane(), `system:node:${device.name}`, [{ group: '', resource: 'configmaps', verbs: ['get'] }]);
    await eventually(async () =>
      expect(await device.post(name)).toEqual([403, 'Configmap for static pod does not exist']),
    );
  });

  it('replaces the manifest once for many requests at a time, keeping its mode, its old content and the mirror pod', async () => {
    const name = await addSet('web', { web: 'new' });
    chmodSync(manifest('web'), 0o640);
    const answers = await Promise.all(Array.from({ length: 8 }, () => device.post(name)));
    for (const answer of answers) expect(answer).toEqual([200, `Start updating pod ${device.namespace}/${name}`]);
    expect([read(manifest('web')), backup('web')]).toEqual(['new', 'old']);
    const { mode, ino } = statSync(manifest('web'));
    expect(mode & 0o777).toBe(0o640);
    expect(readdirSync(device.manifestDir)).toEqual(['bare.yaml', 'web.yaml']);
    expect((await device.post(name))[0]).toBe(200);
    expect(statSync(manifest('web')).ino).toBe(ino);
    expect(device.link.seen({ write: true })).toEqual([]);
    await eventually(async () =>
      expect((await device.status()).pods.at(-1)).toMatchObject({ workload: 'web', kind: 'static', state: 'updating' }),
    );
  });

  it("takes the node's name only off the end of the pod's", async () => {
    const set = `db-${device.name}-x`;
    expect((await device.post(await addSet(set, { [set]: 'new' })))[0]).toBe(200);
    expect(read(manifest(set))).toBe('new');
    await device.addStaticPod('misnamed');
    expect(await device.post('misnamed')).toEqual([500, 'Static pod pre-check failed']);
  });

  it('refuses to download for a static pod', async () => {
    const name = await addSet('pull', { pull: 'new' });
    expect(await device.post(name, 'imagepull')).toEqual([400, 'Not support ota upgrade pod type Node']);
    const pod = await plane().client.get(Pods, { metadata: { name, namespace: device.namespace } });
    expect(pod.status?.conditions?.map(({ type }) => type)).toEqual(['PodNeedUpgrade']);
  });

  it.each<[string, Record<string, string>]>([
    ['no-key', {}],
    ['empty-value', { 'empty-value': '' }],
    ['two-keys', { 'two-keys': 'new', web: 'newer' }],
    ['no-original', { absent: 'new' }],
  ])('changes nothing for a ConfigMap with %s', async (set, data) => {
    const name = await addSet(set, data);
    const files = readdirSync(device.manifestDir);
    expect(await device.post(name)).toEqual([500, 'Apply update failed']);
    expect(read(manifest(set))).toBe('old');
    expect(readdirSync(device.manifestDir)).toEqual(files);
  });

  it('writes nothing outside the folder, for a key with a path or through a link', async () => {
    const outside = path.join(device.dir, 'outside.yaml');
    writeFileSync(outside, 'old');
    const name = await addSet('linked', { linked: 'new' });
    // The API server would not store such a key.
    const body = JSON.stringify({ metadata: {}, data: { '../outside': 'new' } });
    device.link.respond({ path: '/configmaps/' }, { status: 200, body, times: 1 });
    expect(await device.post(name)).toEqual([500, 'Apply update failed']);
    await device.child.waitForLine('cannot be the name of a manifest');

    rmSync(manifest('linked'));
    symlinkSync(outside, manifest('linked'));
    expect(await device.post(name)).toEqual([500, 'Apply update failed']);
    expect(read(outside)).toBe('old');
  });

  it('leaves the manifest whole whenever the process is killed', async () => {
    const [before, after] = ['a'.repeat(900_000), 'b'.repeat(900_000)];
    const name = await addSet('big', { big: after });
    const visible = () => readdirSync(device.manifestDir).filter((file) => !file.startsWith('.'));
    const files = visible();

    // Each delay counts from the first change in the folder, so that the kills fall in and around the write.
    for (const delayMs of [0, ...fc.sample(fc.nat(4000), { seed: 7, numRuns: 11 }).map((micros) => micros / 1000)]) {
      writeFileSync(manifest('big'), before);
      const watcher = watch(device.manifestDir).once('change', () => {
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, delayMs);
        device.child.signal('SIGKILL');
      });
      await device.post(name).catch(() => undefined);
      expect((await device.child.exited).signal).toBe('SIGKILL');
      watcher.close();

      const content = read(manifest('big'));
      expect(content === before || content === after, `torn after ${delayMs} ms`).toBe(true);
      expect(backup('big') === before).toBe(true);
      expect(visible()).toEqual(files);
      await device.start();
      expect(device.child.output).not.toContain('corrupt');
    }

    writeFileSync(manifest('big'), before);
    expect((await device.post(name))[0]).toBe(200);
    expect(read(manifest('big')) === after).toBe(true);
    expect(readdirSync(device.manifestDir)).toEqual(files);
  });
}
