import { MAX_UNAVAILABLE_ANNOTATION, UPDATE_STRATEGY_ANNOTATION } from '@yurt/apis';
import { DaemonSets, ref, sleep, strategicPatch } from '@yurt/kube';
import { daemonSet } from '@yurt/testing';
import type { Act } from '../act.ts';
import { daemonBoard, isServing, surveySites, type Site } from '../daemon-board.ts';

const NAME = 'checkout';
const BUDGET = 2;
const CUT_OFF = ['edge-02', 'edge-05', 'edge-09'];
const READING_TIME_MS = 1500;

export const rollout: Act = {
  title: 'A release rolls out past offline nodes',
  thingsToTry: [`kubectl set image daemonset/${NAME} main=${NAME}:v3`, 'kubectl get pods --output wide --watch'],

  async play(stage, screen) {
    const { plane, fleet, nodes, pods } = stage;
    const survey = (): Site[] =>
      surveySites(
        [...nodes.values()],
        [...pods.values()].filter(({ metadata }) => metadata.labels?.app === NAME),
      );
    const cutOff = (): Site[] => survey().filter(({ name }) => CUT_OFF.includes(name));
    const others = (): Site[] => survey().filter(({ name }) => !CUT_OFF.includes(name));
    const untilServing = (sites: () => Site[], version: string): Promise<void> =>
      stage.until(`${version} to run`, () => sites().every((site) => isServing(site, version)));

    screen.step(`The DaemonSet "${NAME}" asks for AdvancedRollingUpdate, ${BUDGET} nodes at a time.`);
    const annotations = {
      [UPDATE_STRATEGY_ANNOTATION]: 'AdvancedRollingUpdate',
      [MAX_UNAVAILABLE_ANNOTATION]: String(BUDGET),
    };
    await plane.client.create(
      DaemonSets,
      daemonSet({ name: NAME, namespace: 'default', image: `${NAME}:v1`, annotations }),
    );
    await untilServing(survey, 'v1');

    let release = 'v1';
    let mostReplacing = 0;
    const redraw = (): void => {
      const sites = survey();
      // A pod that was out of reach counts as down until its kubelet reports again, which is not the manager's doing.
      const replacing = sites.filter(({ name, state }) => !CUT_OFF.includes(name) && state !== 'running');
      mostReplacing = Math.max(mostReplacing, replacing.length);
      screen.show(daemonBoard(sites, release));
    };
    const stopRedrawing = stage.onChange(redraw);
    redraw();
    await sleep(READING_TIME_MS);

    screen.step(`${CUT_OFF.join(', ')} lose their links.`);
    const stranded = cutOff().map(({ podUid }) => podUid);
    await fleet.markUnreachable(CUT_OFF);
    await stage.until('the nodes to count as offline', () => cutOff().every(({ online }) => !online));
    await sleep(READING_TIME_MS);

    screen.step('v2 is released. A stock rolling update would stall on the offline nodes.');
    release = 'v2';
    const template = { spec: { containers: [{ name: 'main', image: `${NAME}:${release}` }] } };
    await plane.client.patch(DaemonSets, ref(NAME, 'default'), strategicPatch({ spec: { template } }));
    await untilServing(others, release);
    screen.check(
      mostReplacing <= BUDGET,
      `All ${others().length} online nodes run v2, with at most ${mostReplacing} down at once.`,
    );
    await sleep(READING_TIME_MS);
    screen.check(
      cutOff().every(({ podUid, state }) => stranded.includes(podUid) && state !== 'stopping'),
      `The ${CUT_OFF.length} offline nodes keep their v1 pods.`,
    );

    screen.step('The links come back.');
    await fleet.reconnect(CUT_OFF);
    await untilServing(survey, release);
    screen.check(
      cutOff().every(({ podUid }) => !stranded.includes(podUid)),
      `They caught up by themselves: all ${survey().length} nodes run v2.`,
    );
    stopRedrawing();
  },
};
