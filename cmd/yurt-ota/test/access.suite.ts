import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { ControlPlane } from '@yurt/testing';
import { expect, it } from 'vitest';
import { ROUTES, type Route } from '../src/routes.ts';
import { createDevice, type Device } from './device.ts';

const TOKEN = 'a-token-for-this-test';

const statusOf = async (device: Device, { method, path: route }: Route, headers?: Record<string, string>) =>
  (await device.send(method, route.replace('{ns}', device.namespace).replace('{podname}', 'app'), headers)).status;

export function accessSuite(plane: () => ControlPlane): void {
  it('refuses a foreign Origin or Host on every route, and accepts its own', async () => {
    await using device = await createDevice(plane());
    await device.addPod({ name: 'app' });
    await device.start();
    for (const route of ROUTES) {
      expect(await statusOf(device, route, { Origin: 'http://shop.example' })).toBe(403);
      expect(await statusOf(device, route, { Host: 'shop.example' })).toBe(403);
    }
    expect(device.link.seen({ write: true })).toEqual([]);
    const own = { Origin: `http://127.0.0.1:${device.port}` };
    expect((await device.send('POST', device.pathOf('app', 'update'), own)).status).toBe(200);
  });

  it('with a token file, serves only the page, health and the document without the token', async () => {
    await using device = await createDevice(plane());
    await device.addPod({ name: 'app' });
    writeFileSync(path.join(device.dir, 'token'), `\uFEFF${TOKEN}\r\n`);
    await device.start(`--token-file=${device.dir}/token`, '--v=6');
    await device.child.waitForLine('the pod list is current');
    for (const route of ROUTES) {
      const expected = ['/', '/healthz', '/readyz', '/openapi.json'].includes(route.path) ? 200 : 401;
      expect(await statusOf(device, route)).toBe(expected);
      expect(await statusOf(device, route, { Authorization: `Bearer ${TOKEN}x` })).toBe(expected);
    }
    expect(device.link.seen({ write: true })).toEqual([]);
    const known = { Authorization: `Bearer ${TOKEN}` };
    expect((await device.send('POST', device.pathOf('app', 'update'), known)).status).toBe(200);
    expect(device.child.output).not.toContain(TOKEN);
  });

  it('exits with the cause if the token, the state folder or the port is unusable', async () => {
    await using device = await createDevice(plane());
    const file = path.join(device.dir, 'blank');
    writeFileSync(file, '\n');
    for (const [flag, cause] of [
      [`--token-file=${file}`, 'must hold one word'],
      [`--token-file=${file}-not`, 'cannot read --token-file: ENOENT'],
      [`--state-dir=${file}`, 'cannot use --state-dir'],
      [`--serve-port=${new URL(device.link.url).port}`, 'EADDRINUSE'],
    ] as const) {
      expect((await device.spawn(flag).exited).code).toBe(1);
      expect(device.child.stderr).toContain(cause);
    }
  });
}
