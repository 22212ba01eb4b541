import { CachedPods, daemonSetUidOf, type CachedPod } from '@yurt/apis';
import { defineView, type View } from '@yurt/informer';
import {
  ControllerRevisions,
  DaemonSets,
  formatSelector,
  Pods,
  type ControllerRevision,
  type DaemonSet,
  type KubeClient,
  type Pod,
  type Scope,
} from '@yurt/kube';
import { historyOf, type History } from '@yurt/revisions';
import { listView } from '../lists.ts';
import type { Session } from '../session.ts';
import { readTarget } from '../target.ts';

export function readDaemonSet(session: Session, name: string): Promise<DaemonSet> {
  return readTarget(session, DaemonSets, name);
}

export async function readHistory(client: KubeClient, daemonSet: DaemonSet): Promise<History> {
  return historyOf(daemonSet, await listView(client, revisionsOf(daemonSet)));
}

export async function readPods(client: KubeClient, daemonSet: DaemonSet): Promise<CachedPod[]> {
  return controlledBy(daemonSet, await listView(client, podsOf(daemonSet)));
}

export function controlledBy({ metadata }: DaemonSet, pods: Iterable<CachedPod>): CachedPod[] {
  return [...pods].filter((pod) => daemonSetUidOf(pod) === metadata.uid);
}

export function revisionsOf(daemonSet: DaemonSet): View<ControllerRevision> {
  return defineView(ControllerRevisions, scopeOf(daemonSet));
}

/** As the updater sees them, plus why their containers wait. */
export function podsOf(daemonSet: DaemonSet): View<CachedPod> {
  const subset = (pod: Pod): CachedPod => {
    const cached = CachedPods.subset(pod);
    const { initContainerStatuses = [], containerStatuses = [] } = pod.status ?? {};
    const waits = [...initContainerStatuses, ...containerStatuses].map(({ state }) => ({
      state: { waiting: { reason: state?.waiting?.reason } },
    }));
    return { ...cached, status: { ...cached.status, containerStatuses: waits } };
  };
  return defineView(Pods, { ...scopeOf(daemonSet), subset });
}

// A DaemonSet's selector never changes.
function scopeOf({ metadata, spec }: DaemonSet): Scope {
  return { namespace: metadata.namespace, labelSelector: formatSelector(spec?.selector ?? {}) };
}
