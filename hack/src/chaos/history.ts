import { ROLLOUT_ANNOTATIONS } from '@yurt/apis';
import { conditionOf, type DaemonSet, type Node, type Pod } from '@yurt/kube';
import type { Write } from './audit.ts';
import type { Site } from './layout.ts';

/** What happened in one run. Times are milliseconds since the epoch. */
export interface History extends Observed, Staged {
  readonly sites: readonly Site[];
  readonly budget: number;
  readonly poolBudget: number;
  readonly leaseMs: number;
  readonly graceMs: number;
}

/** What the run did to the cluster. */
export interface Staged {
  /** In order, each with the time at which it was first sent. */
  readonly releases: readonly { readonly image: string; readonly at: number }[];
  readonly outages: readonly { readonly node: string; readonly from: number; readonly to: number }[];
}

/** What the audit log tells. */
export interface Observed {
  readonly deletions: readonly Deletion[];
  /** In order of arrival. */
  readonly orders: readonly Order[];
  /** A kubelet reported a pod ready, or may have. */
  readonly starts: readonly {
    readonly pod: string;
    readonly node: string;
    readonly image?: string;
    readonly at: number;
  }[];
  /** A replica tainted a node or declared it silent. */
  readonly blames: readonly { readonly node: string; readonly what: string; readonly at: number }[];
  /** A replica took or renewed the lock, or may have. */
  readonly renewals: readonly { readonly replica: string; readonly at: number }[];
  /** The writes that only a leader may start, whatever came of them. */
  readonly leaderWrites: readonly { readonly replica: string; readonly what: string; readonly at: number }[];
}

export interface Deletion {
  readonly pod: string;
  readonly node: string;
  readonly image: string;
  readonly wasReady: boolean;
  /** The updater cannot have known of a later change to the DaemonSet. */
  readonly decidedAt: number;
  readonly receivedAt: number;
  readonly answeredAt: number;
}

/** A write to the DaemonSet, by the run or by the updater. */
export interface Order {
  readonly receivedAt: number;
  readonly answeredAt: number;
  /** Absent if the log does not show what came of it. */
  readonly says?: Terms;
}

export interface Terms {
  readonly image: string;
  readonly isPaused: boolean;
  readonly isHalted: boolean;
  readonly isWindowClosed: boolean;
  readonly openWaves: number;
}

/** Every replica contends for the lock, makes sure that its webhooks are trusted, and may ask who is calling them. */
const OPEN_TO_STANDBYS = /^(leases|secrets|\w+webhookconfigurations|customresourcedefinitions|subjectaccessreviews)$/;

const succeeded = ({ status = 0 }: Write): boolean => status >= 200 && status < 300;
/** A write can be stored although its answer is an error or was never logged. */
const isInDoubt = ({ status }: Write): boolean => status === undefined || status >= 500;
export const isReady = (object: Pod | Node): boolean => conditionOf(object as Pod, 'Ready')?.status === 'True';
export const imageOf = (pod: Pod): string => pod.spec?.containers[0]?.image ?? '';

/** `sentAt` tells when a write left its replica, which can be well before a restarting API server reads it. */
export function observe(
  writes: readonly Write[],
  sentAt: (write: Write) => number,
  decidedAt: (write: Write) => number,
): Observed {
  const of = (resource: string): Write[] => writes.filter((write) => write.resource === resource);
  return {
    ...observePods(of('pods'), decidedAt),
    orders: of('daemonsets').flatMap(observeOrder),
    blames: observeBlames(of('nodes')),
    renewals: of('leases').flatMap((write) =>
      write.replica && (succeeded(write) || isInDoubt(write)) ? { replica: write.replica, at: write.receivedAt } : [],
    ),
    leaderWrites: writes.flatMap((write) =>
      write.replica && !OPEN_TO_STANDBYS.test(write.resource)
        ? { replica: write.replica, what: `${write.verb} ${write.path}`, at: sentAt(write) }
        : [],
    ),
  };
}

function observeOrder(write: Write): Order | [] {
  const { receivedAt, answeredAt = receivedAt } = write;
  if (write.subresource || !succeeded(write))
    return !write.subresource && isInDoubt(write) ? { receivedAt, answeredAt } : [];
  const {
    metadata: { annotations = {} },
    spec,
  } = write.response as DaemonSet;
  const state = JSON.parse(annotations[ROLLOUT_ANNOTATIONS.state] ?? '{}') as {
    waves?: number;
    halted?: string;
    completed?: string;
  };
  const says = {
    image: spec?.template.spec?.containers[0]?.image ?? '',
    isPaused: annotations[ROLLOUT_ANNOTATIONS.paused] === 'true',
    isHalted: state.halted !== undefined,
    // The run gives the DaemonSet no other kind.
    isWindowClosed: ROLLOUT_ANNOTATIONS.window in annotations,
    openWaves: state.completed ? Infinity : (state.waves ?? 1),
  };
  return { receivedAt, answeredAt, says };
}

function observePods(
  writes: readonly Write[],
  decidedAt: (write: Write) => number,
): Pick<Observed, 'deletions' | 'starts'> {
  const podOf = (write: Write): Pod | undefined => (succeeded(write) ? (write.response as Pod) : undefined);
  const nodes = new Map(writes.filter(succeeded).map((write) => [write.name, podOf(write)?.spec?.nodeName]));
  const deletions: Deletion[] = [];
  const starts: Observed['starts'][number][] = [];
  for (const write of writes) {
    const { name, receivedAt, answeredAt = receivedAt } = write;
    const [pod, node] = [podOf(write), nodes.get(name) ?? ''];
    if (write.replica && write.verb === 'delete' && pod) {
      deletions.push({
        pod: name,
        node,
        image: imageOf(pod),
        wasReady: isReady(pod),
        decidedAt: decidedAt(write),
        receivedAt,
        answeredAt,
      });
    } else if (write.isFromKubelet && (pod ? isReady(pod) : isInDoubt(write))) {
      starts.push({ pod: name, node, image: pod && imageOf(pod), at: receivedAt });
    }
  }
  return { deletions, starts };
}

function observeBlames(writes: readonly Write[]): Observed['blames'] {
  const versionOf = ({ response }: Write): number => Number((response as Node).metadata.resourceVersion);
  const taintsByNode = new Map<string, string[]>();
  return writes
    .filter(succeeded)
    .toSorted((a, b) => versionOf(a) - versionOf(b))
    .flatMap(({ name, replica, request, response, receivedAt }) => {
      const before = taintsByNode.get(name) ?? [];
      const taints = ((response as Node).spec?.taints ?? []).map(({ key, effect }) => `${key}:${effect}`);
      taintsByNode.set(name, taints);
      if (!replica) return [];
      const blames = taints.filter((taint) => !before.includes(taint));
      if (conditionOf(request as Node, 'Ready')?.status === 'Unknown') blames.push('Ready=Unknown');
      return blames.map((what) => ({ node: name, what, at: receivedAt }));
    });
}
