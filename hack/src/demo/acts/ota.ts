import { POD_NEED_UPGRADE, UPDATE_STRATEGY_ANNOTATION } from '@yurt/apis';
import { startOta } from '@yurt/e2e';
import { conditionOf, DaemonSets, mergePatch, Nodes, ref, sleep, strategicPatch, type Pod } from '@yurt/kube';
import { daemonSet } from '@yurt/testing';
import type { Act } from '../act.ts';
import { daemonBoard, isServing, surveySites, type Site } from '../daemon-board.ts';

const NAME = 'kiosk';
const DEVICE = 'edge-04';
const KIOSKS = ['edge-01', DEVICE, 'edge-08'];
const READING_TIME_MS = 1500;

export const ota: Act = {
  title: "A device's owner chooses when to update",
  thingsToTry: [`kubectl set image daemonset/${NAME} main=${NAME}:v4`],

  async play(stage, screen) {
    const { client } = stage.plane;
    const pods = (): Pod[] => [...stage.pods.values()].filter(({ metadata }) => metadata.labels?.app === NAME);
    const nodes = KIOSKS.flatMap((name) => stage.nodes.get(name) ?? []);
    const survey = (): Site[] => surveySites(nodes, pods());
    const others = (): Site[] => survey().filter(({ name }) => name !== DEVICE);
    const offered = (): Pod[] => pods().filter((pod) => conditionOf(pod, POD_NEED_UPGRADE)?.status === 'True');
    const release = async (version: string): Promise<void> => {
      const template = { spec: { containers: [{ name: 'main', image: `${NAME}:${version}` }] } };
      await client.patch(DaemonSets, ref(NAME, 'default'), strategicPatch({ spec: { template } }));
      await stage.until(`${version} to be offered`, () => offered().length === KIOSKS.length);
    };

    screen.step(`The DaemonSet "${NAME}" asks for OTA. ${DEVICE} runs dist/bin/yurt-ota with its node's credentials.`);
    const labels = { device: NAME };
    for (const name of KIOSKS) await client.patch(Nodes, ref(name), mergePatch({ metadata: { labels } }));
    const annotations = { [UPDATE_STRATEGY_ANNOTATION]: 'OTA' };
    await client.create(
      DaemonSets,
      daemonSet({ name: NAME, namespace: 'default', image: `${NAME}:v1`, annotations, nodeSelector: labels }),
    );
    const { url } = await startOta(stage.plane, DEVICE);
    await stage.until('v1 to run', () => survey().every((site) => isServing(site, 'v1')));
    const first = new Set(survey().map(({ podUid }) => podUid));
    const isUntouched = (site: Site): boolean => first.has(site.podUid) && isServing(site, 'v1');

    const redraw = (): void => screen.show(daemonBoard(survey(), 'v2'));
    const stopRedrawing = stage.onChange(redraw);
    redraw();
    screen.step('v2 is released.');
    await release('v2');
    await sleep(READING_TIME_MS);
    screen.check(
      survey().every(isUntouched),
      `All ${KIOSKS.length} pods are marked ${POD_NEED_UPGRADE}. None restarts.`,
    );

    const name = offered().find(({ spec }) => spec?.nodeName === DEVICE)?.metadata.name;
    const route = `/openyurt.io/v1/namespaces/default/pods/${name}/update`;
    screen.step(`${DEVICE}'s owner says yes: POST ${route}`);
    const response = await fetch(new URL(route, url), { method: 'POST', signal: AbortSignal.timeout(30_000) });
    screen.check(response.ok, `${response.status} ${await response.text()}`);
    await stage.until('v2 to run', () => survey().some((site) => site.name === DEVICE && isServing(site, 'v2')));
    screen.check(
      others().every(isUntouched),
      `${DEVICE} runs v2. The others keep their v1 pods until their owners ask.`,
    );
    stopRedrawing();

    return async () => {
      await release('v3');
      screen.say(`${DEVICE}'s page has an update on offer: ${url}`);
    };
  },
};
