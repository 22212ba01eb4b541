import { MAX_UNAVAILABLE_ANNOTATION, UPDATE_STRATEGY_ANNOTATION } from '@yurt/apis';
import { DaemonSets, Events, ref, sleep, strategicPatch } from '@yurt/kube';
import { daemonSet } from '@yurt/testing';
import type { Act } from '../act.ts';
import { daemonBoard, isServing, surveySites, type Site } from '../daemon-board.ts';
import { leisurely } from '../stage.ts';

const NAME = 'network';
const BUDGET = 3;
const [GOOD, DEADLY, FIXED] = ['1.0', '1.1', '1.2'];
/** Stands for the node controller's grace period. */
const SILENCE_MS = 2000;

export const halt: Act = {
  title: 'A release that kills its nodes is halted',
  thingsToTry: [`kubectl describe daemonset/${NAME}`],

  async play(stage, screen) {
    const { plane, fleet, manager, nodes, pods } = stage;
    const lost = new Set<string>();
    const survey = (): Site[] =>
      surveySites(
        [...nodes.values()],
        [...pods.values()].filter(({ metadata }) => metadata.labels?.app === NAME),
      );
    const spared = (): Site[] => survey().filter(({ name }) => !lost.has(name));
    const allRun = (sites: Site[], version: string): boolean => sites.every((site) => isServing(site, version));
    let latest = GOOD;
    const release = async (version: string): Promise<void> => {
      latest = version;
      const template = { spec: { containers: [{ name: 'main', image: `${NAME}:${version}` }] } };
      await plane.client.patch(DaemonSets, ref(NAME, 'default'), strategicPatch({ spec: { template } }));
    };

    fleet.setBehaviour((pod) => {
      const { nodeName = '', containers = [] } = pod.spec ?? {};
      if (pod.metadata.labels?.app !== NAME) return leisurely(pod);
      // The report that the pod is ready is the last thing that its kubelet sends.
      if (containers[0]?.image === `${NAME}:${DEADLY}` && !lost.has(nodeName)) {
        lost.add(nodeName);
        void fleet.cutOff([nodeName]);
      }
      return { kind: 'ready' };
    });
    screen.step(`The DaemonSet "${NAME}" updates ${BUDGET} nodes at a time, and asks for nothing else.`);
    const annotations = {
      [UPDATE_STRATEGY_ANNOTATION]: 'AdvancedRollingUpdate',
      [MAX_UNAVAILABLE_ANNOTATION]: String(BUDGET),
    };
    const image = `${NAME}:${GOOD}`;
    await plane.client.create(DaemonSets, daemonSet({ name: NAME, namespace: 'default', image, annotations }));
    await stage.until(`${GOOD} to run`, () => allRun(survey(), GOOD));
    const redraw = (): void => screen.show(daemonBoard(survey(), latest));
    const stopRedrawing = stage.onChange(redraw);
    redraw();

    screen.step(`${DEADLY} is released. Its pods turn ready, and then take their nodes off the network.`);
    await release(DEADLY);
    await stage.until(`${DEADLY} to start`, () => survey().filter((site) => isServing(site, DEADLY)).length >= BUDGET);
    screen.step('Those nodes still look healthy, but the manager waits for a heartbeat from each.');
    await sleep(SILENCE_MS);
    await fleet.markUnreachable([...lost]);
    const reason = await manager.waitUntil(async () => {
      const events = await plane.client.list(Events, { namespace: 'default' });
      const event = events.find((it) => it.reason === 'RolloutHalted' && it.involvedObject.name === NAME);
      if (!event) throw new Error('waiting for the rollout to halt');
      return event.message;
    });
    screen.step(`RolloutHalted: ${reason}`);
    screen.check(
      lost.size <= BUDGET && allRun(spared(), GOOD),
      `${lost.size} nodes are lost, and the other ${spared().length} still run ${GOOD}.`,
    );

    screen.step(`${FIXED} fixes it. A new template ends the halt.`);
    await release(FIXED);
    await stage.until(`${FIXED} to run`, () => allRun(spared(), FIXED));
    screen.step('Someone on site brings the lost nodes back.');
    await fleet.reconnect([...lost]);
    await stage.until('the lost nodes to catch up', () => allRun(survey(), FIXED));
    screen.check(
      lost.size <= BUDGET,
      `All ${survey().length} nodes run ${FIXED}, and only ${lost.size} ever ran ${DEADLY}.`,
    );
    stopRedrawing();
    fleet.setBehaviour(leisurely);
  },
};
