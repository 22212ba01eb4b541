import {
  CachedNodes,
  CachedPods,
  CONFIG_SOURCE_ANNOTATION,
  YurtStaticSets,
  type CachedPod,
  type YurtStaticSet,
} from '@yurt/apis';
import { defineView } from '@yurt/informer';
import { ConfigMaps, Pods, type Pod } from '@yurt/kube';
import { configMapNameOf, HASH_ANNOTATION } from '@yurt/yurt-static-set';
import { counted, type Column } from '../output.ts';
import { observerOf, type WithSet } from '../rollout/follow.ts';
import { renderPage, renderRows, type Look } from '../rollout/render.ts';
import type { Tracker } from '../rollout/status.ts';
import { reportStaticSet, type StaticNodeRow, type StaticSetLists, type StaticSetReport } from './report.ts';

export const staticSetTracker: Tracker<YurtStaticSet, WithSet<YurtStaticSet, StaticSetLists>, StaticSetReport> = {
  ...observerOf<YurtStaticSet, StaticSetLists>(YurtStaticSets, (set) => {
    const { namespace } = set.metadata;
    return {
      configMaps: defineView(ConfigMaps, { namespace, fieldSelector: `metadata.name=${configMapNameOf(set)}` }),
      pods: defineView(Pods, { namespace, subset: (pod) => subsetFor(set, pod) }),
      nodes: CachedNodes,
    };
  }),
  resource: YurtStaticSets,
  report: reportStaticSet,
  render: renderStaticSet,
};

/** A mirror pod without a hash is judged by its content, so it is kept whole. */
function subsetFor(set: YurtStaticSet, pod: Pod): CachedPod {
  const { name, annotations = {} } = pod.metadata;
  const mayBeMirror = CONFIG_SOURCE_ANNOTATION in annotations && name.startsWith(`${set.metadata.name}-`);
  return mayBeMirror && !(HASH_ANNOTATION in annotations) ? pod : CachedPods.subset(pod);
}

const COLUMNS: readonly Column<StaticNodeRow>[] = [
  { title: 'NODE', cell: ({ node }) => node },
  { title: 'STATE', cell: ({ state, failed }) => (failed ? 'failed' : state) },
  { title: 'HASH', cell: ({ hash }) => hash },
  { title: 'WORKER', wide: true, cell: ({ worker }) => worker },
  { title: 'REASON', cell: ({ reason }) => reason },
];

export function renderStaticSet(report: StaticSetReport, look: Look = {}): string {
  const { name, hash, mode, maxUnavailable, nodes } = report;
  const worker = nodes.find(({ failed }) => failed)?.worker;
  return renderPage(report, look, {
    title: `yurtstaticset/${name}`,
    facts: [hash && `hash ${hash}`, mode, !!maxUnavailable && `at most ${counted(maxUnavailable, 'node')} in a round`],
    tables: [renderRows(nodes, COLUMNS, look)],
    advice: worker && `Read the log of pod ${worker}. Then change the template, or delete that pod to try again.`,
  });
}
