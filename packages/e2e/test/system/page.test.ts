import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { UPDATE_STRATEGY_ANNOTATION } from '@yurt/apis';
import { conditionOf, DaemonSets, Pods, ref, strategicPatch } from '@yurt/kube';
import {
  daemonSet,
  eventually,
  findExecutable,
  pod,
  startControlPlane,
  startFaultProxy,
  startFleet,
} from '@yurt/testing';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { startManager, startOta } from '../../src/index.ts';

const [HERE, ELSEWHERE] = ['store-berlin-04', 'store-lisbon-11'];
const namespace = 'default';
const MARKUP = '<img/src=x/onerror=alert(1)><b>bold</b>';
let plane, fleet, proxy, device, browser;

/** Says how pulls and new pods fare from now on. */
const setWorld = ({ pulls = 'image-pull-failure', starting = '' } = {}) =>
  fleet.setBehaviour(({ spec }) => {
    if (spec.restartPolicy === 'OnFailure') return { kind: pulls };
    return { kind: spec.containers[0].image === starting ? 'never-ready' : 'ready', terminationMs: 300 };
  });
const imageOf = (app, version) => `example.com/${app}:${version}`;
const release = (app, version) => {
  const template = { spec: { containers: [{ name: 'main', image: imageOf(app, version) }] } };
  return plane.client.patch(DaemonSets, ref(app, namespace), strategicPatch({ spec: { template } }));
};
const podOf = async (app, node) =>
  (await plane.client.list(Pods, { labelSelector: `app=${app}`, fieldSelector: `spec.nodeName=${node}` }))[0];

beforeAll(async () => {
  browser = await chromium.launch({
    executablePath: findExecutable(process.env.YURT_CHROMIUM || 'chromium'),
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
  plane = await startControlPlane({ controllers: ['daemonset', 'job', 'garbagecollector'], audit: true });
  [fleet, proxy] = await Promise.all([startFleet(plane, { nodes: [HERE, ELSEWHERE] }), startFaultProxy(plane)]);
  setWorld();
  const manager = await startManager(plane);
  device = await startOta(plane, HERE, { server: proxy.url, args: ['--heartbeat-interval=250ms'] });
  await manager.ready();
  const annotations = { [UPDATE_STRATEGY_ANNOTATION]: 'OTA' };
  for (const name of ['checkout', 'label-printer', 'shelf-camera']) {
    await plane.client.create(DaemonSets, daemonSet({ name, namespace, annotations, image: imageOf(name, '1.4') }));
  }
  const image = imageOf('log-shipper', '3.0');
  await plane.client.create(Pods, pod({ name: 'log-shipper', namespace, nodeName: HERE, image }));
  await eventually(async () => {
    const marks = (await plane.client.list(Pods)).flatMap((it) => conditionOf(it, 'PodNeedUpgrade')?.status ?? []);
    expect(marks).toEqual(Array(6).fill('False'));
  });
});

afterAll(async () => {
  await browser?.close();
  await plane?.stop();
});

/** Every visit also checks that the page stays on its origin, throws nothing and keeps to its own policy. */
async function visit(url = device.url) {
  const page = await browser.newPage({ viewport: { width: 820, height: 720 } });
  const troubles = [];
  page.setDefaultTimeout(60_000);
  page.on('request', (request) => request.url().startsWith(url) || troubles.push(request.url()));
  page.on('pageerror', (error) => troubles.push(error.message));
  page.on('console', (line) => line.text().includes('Content Security Policy') && troubles.push(line.text()));
  onTestFinished(async () => {
    await page.close();
    expect(troubles).toEqual([]);
  });
  const response = await page.goto(url);
  const row = (name) => page.getByRole('listitem').filter({ has: page.getByRole('heading', { name, exact: true }) });
  const button = (name) => page.getByRole('button', { name, exact: true });
  return { page, response, row, button };
}

const expectText = (locator, text) => eventually(async () => expect(await locator.innerText()).toContain(text));
const hasFocus = (locator) => locator.evaluate((element) => element === document.activeElement);
const nextPoll = (page) => page.waitForResponse('**/status');

/** Checks that the page fits a phone. With YURT_SCREENSHOTS, also keeps pictures in that folder. */
async function review(page, name) {
  for (const [colorScheme, width] of [
    ['dark', 340],
    ['light', 820],
  ]) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    await page.setViewportSize({ width, height: 600 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    const folder = process.env.YURT_SCREENSHOTS;
    if (folder) await page.screenshot({ path: path.join(folder, `${name}-${colorScheme}.png`), fullPage: true });
  }
}

it('offers a release, downloads it and updates this node alone, by keyboard', async () => {
  const { page, row, button } = await visit();
  await expectText(page.getByRole('status'), 'Everything is up to date');
  await expectText(row('log-shipper'), 'Running');
  const neighbour = await podOf('checkout', ELSEWHERE);

  await Promise.all([release('checkout', '1.5'), release('shelf-camera', '1.5')]);
  await expectText(page.getByRole('status'), '2 updates are available');
  await page.keyboard.press('Tab');
  await nextPoll(page);
  await nextPoll(page);
  expect(await hasFocus(button('Download checkout'))).toBe(true);

  await page.keyboard.press('Enter');
  await page.getByRole('progressbar', { name: 'Downloading checkout' }).waitFor();
  expect(await button('Update checkout').count()).toBe(0);
  expect(await hasFocus(row('checkout'))).toBe(true);
  await eventually(async () => expect(await (await nextPoll(page)).text()).toContain('image-pre-pull'));
  await row('checkout').blur();
  await review(page, 'downloading');
  expect(await page.getByRole('listitem').count()).toBe(4);

  setWorld({ pulls: 'succeed', starting: imageOf('checkout', '1.5') });
  await expectText(row('checkout'), 'Ready to update');
  await button('Update checkout').press('Enter');
  await page.getByRole('progressbar', { name: 'Starting checkout' }).waitFor();
  setWorld();
  await expectText(row('checkout'), 'Up to date');
  await expectText(row('checkout'), imageOf('checkout', '1.5'));
  expect(await hasFocus(row('checkout'))).toBe(true);

  const after = await podOf('checkout', ELSEWHERE);
  expect(after.metadata.uid).toBe(neighbour.metadata.uid);
  expect(after.metadata.deletionTimestamp).toBeUndefined();
  expect(conditionOf(after, 'PodNeedUpgrade').status).toBe('True');
});

it('says so while the cloud is out of reach, and holds its buttons until it is back', async () => {
  await release('label-printer', '1.5');
  const { page, row, button } = await visit();
  await expectText(row('label-printer'), 'Update available');

  await proxy.down();
  try {
    await page.getByRole('alert').filter({ hasText: 'This device is offline' }).waitFor();
    expect(await button('Update label-printer').isDisabled()).toBe(true);
    await review(page, 'offline');
  } finally {
    await proxy.up();
  }
  await button('Update label-printer').click();
  await expectText(row('label-printer'), 'Up to date');
  expect(await page.getByText('offline').count()).toBe(0);
});

it('does not call an app up to date while its update is held back', async () => {
  const pause = (paused) => {
    const annotations = { 'yurt-manager/paused': paused };
    return plane.client.patch(
      DaemonSets,
      ref('label-printer', namespace),
      strategicPatch({ metadata: { annotations } }),
    );
  };
  const { page, row, button } = await visit();
  await button('Update shelf-camera').click();
  await expectText(page.getByRole('status'), 'Everything is up to date');

  // The next release comes, paused, while the pod of this one is still starting.
  setWorld({ starting: imageOf('label-printer', '1.6') });
  await release('label-printer', '1.6');
  await button('Update label-printer').click();
  await page.getByRole('progressbar', { name: 'Starting label-printer' }).waitFor();
  await pause('true');
  await release('label-printer', '1.7');
  await eventually(async () => {
    expect(await (await nextPoll(page)).text()).toContain('"held"');
  });
  await nextPoll(page);
  expect(await row('label-printer').innerText()).toContain('Starting');

  setWorld();
  await expectText(row('label-printer'), 'has not been released to this device yet');
  await expectText(page.getByRole('status'), 'No update is available yet');
  await pause(null);
  await expectText(row('label-printer'), 'Update available');
});

it('shows markup in an image name or an error as text', async () => {
  await plane.client.create(Pods, pod({ name: 'odd', namespace, nodeName: HERE, image: MARKUP }));
  await release('shelf-camera', '1.6');
  const { page, response, row, button } = await visit();
  expect(response.headers()['content-security-policy']).toMatch(/^default-src 'none'; script-src 'sha256-[^ ]+';/);
  await expectText(row('odd'), MARKUP);

  const { metadata } = await podOf('shelf-camera', HERE);
  const body = JSON.stringify({ kind: 'Status', message: MARKUP });
  proxy.respond({ method: 'GET', path: new RegExp(`/pods/${metadata.name}$`) }, { status: 403, body, times: 1 });
  await button('Update shelf-camera').click();
  await expectText(row('shelf-camera').getByRole('alert'), MARKUP);
  expect(await page.locator('img, b').count()).toBe(0);
  await review(page, 'refused');
});

it("asks for the access code, and notices when the device's service stops", async () => {
  const code = 'a-code-for-this-test';
  const tokenFile = path.join(plane.dir, 'access-code');
  writeFileSync(tokenFile, code);
  const guarded = await startOta(plane, ELSEWHERE, { args: [`--token-file=${tokenFile}`] });
  const { page, row } = await visit(guarded.url);
  const enter = async (text) => {
    await page.getByLabel('Access code').fill(text);
    await page.keyboard.press('Enter');
  };

  await enter('something-else');
  await page.getByText('That is not the access code').waitFor();
  expect(await page.getByRole('listitem').count()).toBe(0);
  await review(page, 'locked');
  await enter(code);
  await expectText(row('checkout'), imageOf('checkout', '1.4'));

  await guarded.child.stop();
  await page.getByRole('alert').filter({ hasText: 'is not answering' }).waitFor();
  expect(await row('checkout').isVisible()).toBe(true);
});
