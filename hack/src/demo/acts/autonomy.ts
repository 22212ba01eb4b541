import { AUTONOMY_DURATION_ANNOTATION, EDGE_WORKER_LABEL } from '@yurt/apis';
import { mergePatch, Nodes, Pods, ref, Services, sleep } from '@yurt/kube';
import { pod } from '@yurt/testing';
import type { Act } from '../act.ts';
import { isInService, serviceBoard, surveyBackend, type Backend } from '../service-board.ts';

const NAME = 'till';
const [AUTONOMOUS, PLAIN, ONLINE] = ['edge-03', 'edge-07', 'edge-11'] as const;
const SITES = [AUTONOMOUS, PLAIN, ONLINE];
const CUT_OFF = [AUTONOMOUS, PLAIN];
const AUTONOMY_SECONDS = 3600;
const GRACE_PERIOD = '4s';
const READING_TIME_MS = 1500;

export const autonomy: Act = {
  title: 'An autonomous node keeps its endpoints',
  thingsToTry: [`kubectl get endpointslices --selector kubernetes.io/service-name=${NAME}`],

  async play(stage, screen) {
    const { plane, fleet } = stage;
    const { client } = plane;
    const at = (node: string): Backend => surveyBackend(stage, NAME, node);
    const allInService = (): boolean => SITES.map(at).every((site) => site.podReady && isInService(site));

    screen.step(
      `The Service "${NAME}" has a pod on each of three nodes. Only ${AUTONOMOUS} is autonomous, for an hour.`,
    );
    const nodeController = await plane.startControllerManager({
      controllers: ['nodelifecycle'],
      args: [`--node-monitor-grace-period=${GRACE_PERIOD}`, '--node-monitor-period=250ms'],
    });
    const labels = { app: NAME };
    for (const nodeName of SITES) {
      const annotations = nodeName === AUTONOMOUS ? { [AUTONOMY_DURATION_ANNOTATION]: `${AUTONOMY_SECONDS}s` } : {};
      const metadata = { labels: { [EDGE_WORKER_LABEL]: 'true' }, annotations };
      await client.patch(Nodes, ref(nodeName), mergePatch({ metadata }));
      await client.create(Pods, pod({ name: `${NAME}-${nodeName}`, namespace: 'default', nodeName, labels }));
    }
    await client.create(Services, { ...ref(NAME, 'default'), spec: { selector: labels, ports: [{ port: 80 }] } });
    await stage.until('the pods to serve', allInService);
    await stage.until('eviction to be put off', () => at(AUTONOMOUS).toleratedSeconds === AUTONOMY_SECONDS);

    let dropouts = 0;
    const redraw = (): void => {
      if (!isInService(at(AUTONOMOUS))) dropouts++;
      screen.show(serviceBoard(SITES.map(at)));
    };
    const stopRedrawing = stage.onChange(redraw);
    redraw();
    await sleep(READING_TIME_MS);

    screen.step(`${CUT_OFF.join(' and ')} go silent. Kubernetes' own node controller gives them ${GRACE_PERIOD}.`);
    await fleet.cutOff(CUT_OFF);
    await stage.until('their pods to be marked', () => CUT_OFF.map(at).every((site) => !site.online && !site.podReady));
    await stage.until(`${PLAIN} to leave the Service`, () => !at(PLAIN).inEndpoints && !at(PLAIN).inSlice);
    await sleep(READING_TIME_MS);
    screen.check(
      dropouts === 0,
      `Both pods are marked not ready. ${PLAIN}'s left the Service; ${AUTONOMOUS}'s never did.`,
    );

    screen.step('Both nodes report again.');
    await fleet.reconnect(CUT_OFF);
    await stage.until('the pods to serve again', allInService);
    screen.check(dropouts === 0, `All three pods serve, and ${AUTONOMOUS}'s did throughout.`);
    stopRedrawing();
    // With so short a grace period, it would take a busy machine for an outage.
    await nodeController.kill();
  },
};
