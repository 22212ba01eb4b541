import { isNodeReady, isPodReady, isProtected, UNREACHABLE_TAINT } from '@yurt/apis';
import { formatDuration, objectKey } from '@yurt/kube';
import type { Board, Cell } from './screen.ts';
import type { Stage } from './stage.ts';

/** One node, and how a Service's pod there fares. */
export interface Backend {
  readonly name: string;
  readonly autonomous: boolean;
  readonly online: boolean;
  readonly podReady: boolean;
  readonly inEndpoints: boolean;
  readonly inSlice: boolean;
  readonly toleratedSeconds?: number;
}

export function surveyBackend({ nodes, pods, endpoints, slices }: Stage, service: string, name: string): Backend {
  const node = nodes.get(name);
  const pod = [...pods.values()].find(
    ({ metadata, spec }) => metadata.labels?.app === service && spec?.nodeName === name,
  );
  const { subsets = [] } = endpoints.get(objectKey(service, 'default')) ?? {};
  return {
    name,
    autonomous: isProtected(node),
    online: isNodeReady(node),
    podReady: pod !== undefined && isPodReady(pod),
    inEndpoints: subsets.flatMap(({ addresses = [] }) => addresses).some(({ nodeName }) => nodeName === name),
    inSlice: [...slices.values()]
      .filter(({ metadata }) => metadata.labels?.['kubernetes.io/service-name'] === service)
      .flatMap((slice) => slice.endpoints ?? [])
      .some(({ nodeName, conditions }) => nodeName === name && conditions?.ready),
    toleratedSeconds: pod?.spec?.tolerations?.find(({ key }) => key === UNREACHABLE_TAINT)?.tolerationSeconds,
  };
}

export function isInService({ inEndpoints, inSlice }: Backend): boolean {
  return inEndpoints && inSlice;
}

export function serviceBoard(backends: readonly Backend[]): Board {
  const readiness = (ready: boolean): Cell =>
    ready ? { text: 'ready', tone: 'green' } : { text: 'not ready', tone: 'red' };
  return {
    columns: [
      { title: 'NODE', width: 9 },
      { title: 'AUTONOMY', width: 10 },
      { title: 'LINK', width: 11 },
      { title: 'POD', width: 11 },
      { title: 'ENDPOINTS', width: 11 },
      { title: 'SLICE', width: 11 },
      { title: 'EVICTED AFTER', width: 0 },
    ],
    rows: backends.map(({ name, autonomous, online, podReady, inEndpoints, inSlice, toleratedSeconds }) => [
      { text: name },
      autonomous ? { text: 'yes', tone: 'blue' } : { text: 'no', tone: 'dim' },
      online ? { text: '● online', tone: 'green' } : { text: '○ offline', tone: 'red' },
      ...[podReady, inEndpoints, inSlice].map(readiness),
      { text: toleratedSeconds === undefined ? 'never' : formatDuration(toleratedSeconds * 1000) },
    ]),
    footer: [{ text: `${backends.filter(isInService).length}/${backends.length} pods get traffic` }],
  };
}
