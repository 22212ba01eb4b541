import { NodePools, YurtAppSets, type YurtAppSet } from '@yurt/apis';
import { defineView } from '@yurt/informer';
import type { Column } from '../output.ts';
import { observerOf, type WithSet } from '../rollout/follow.ts';
import { renderPage, renderRows, type Look } from '../rollout/render.ts';
import type { Tracker } from '../rollout/status.ts';
import { reportAppSet, type AppSetLists, type AppSetReport, type PoolRow } from './report.ts';
import { revisionsOf, workloadsOf } from './sources.ts';

export const appSetTracker: Tracker<YurtAppSet, WithSet<YurtAppSet, AppSetLists>, AppSetReport> = {
  ...observerOf<YurtAppSet, AppSetLists>(YurtAppSets, (set) => ({
    pools: defineView(NodePools, {}),
    revisions: revisionsOf(set),
    workloads: workloadsOf(set),
  })),
  resource: YurtAppSets,
  report: reportAppSet,
  render: renderAppSet,
};

const COLUMNS: readonly Column<PoolRow>[] = [
  { title: 'POOL', cell: ({ pool }) => pool },
  { title: 'STATE', cell: ({ state, failed }) => (failed ? 'failed' : state) },
  { title: 'REVISION', cell: ({ revision }) => revision },
  { title: 'READY', cell: ({ workload, replicas, readyReplicas }) => workload && `${readyReplicas}/${replicas}` },
  { title: 'WORKLOAD', wide: true, cell: ({ workload }) => workload },
  { title: 'REASON', cell: ({ reason }) => reason },
];

export function renderAppSet(report: AppSetReport, look: Look = {}): string {
  const { name, kind, revision, pools, blockedBy } = report;
  return renderPage(report, look, {
    title: `yurtappset/${name}`,
    facts: [revision !== undefined && `revision ${revision}`, `a ${kind ?? 'workload'} in each pool`],
    tables: [renderRows(pools, COLUMNS, look)],
    advice: blockedBy === 'failure' ? 'See what a pool gets with "render", or go back with "rollout undo".' : undefined,
  });
}
