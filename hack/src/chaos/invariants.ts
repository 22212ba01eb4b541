import { isTerminating, type Node, type Pod } from '@yurt/kube';
import { imageOf, isReady, type Deletion, type History } from './history.ts';

/** Gives one line for each violation. */
export type Invariant = (history: History) => string[];

/** A verdict on a node may be on its way when the node comes back. */
const RETURN_SLACK_MS = 5000;

const clock = (at: number): string => new Date(at).toISOString().slice(11, 23);

/** No ready pod is deleted while the budget's worth of nodes already wait for a replacement. */
export const budgetKept: Invariant = ({ deletions, starts, outages, budget, graceMs }) => {
  const replacedAt = ({ node, pod, receivedAt }: Deletion): number =>
    starts.find((start) => start.at >= receivedAt && start.node === node && start.pod !== pod)?.at ?? Infinity;
  // A node that has been silent for its grace period holds nothing up.
  const isExcused = (gap: Deletion, at: number): boolean =>
    outages.some(
      ({ node, from, to }) => node === gap.node && from + graceMs / 2 <= at && gap.receivedAt <= to + RETURN_SLACK_MS,
    );
  const gaps = deletions.map((deletion) => ({ ...deletion, until: replacedAt(deletion) }));

  return deletions.flatMap(({ pod, wasReady, answeredAt: at }) => {
    const open = gaps.filter((gap) => gap.answeredAt <= at && at < gap.until && !isExcused(gap, at));
    const nodes = [...new Set(open.map(({ node }) => node))];
    return wasReady && nodes.length > budget
      ? `${clock(at)} deleting ${pod} left ${nodes.join(', ')} without a pod; the budget is ${budget}`
      : [];
  });
};

export const currentPodsKept: Invariant = ({ deletions, releases }) =>
  deletions
    .filter(({ image, answeredAt }) => releases.findLast(({ at }) => at <= answeredAt)?.image === image)
    .map(({ pod, image, answeredAt }) => `${clock(answeredAt)} ${pod} was deleted while ${image} was the latest`);

/** Only a node that was cut off is blamed, whatever befell the control plane. */
export const healthyNodesSpared: Invariant = ({ blames, outages }) =>
  blames
    .filter(({ node, at }) => !outages.some((it) => it.node === node && it.from <= at && at <= it.to + RETURN_SLACK_MS))
    .map(({ node, what, at }) => `${clock(at)} ${node} was in touch, but got ${what}`);

export const writesFenced: Invariant = ({ leaderWrites, renewals, leaseMs }) =>
  leaderWrites.flatMap(({ replica, what, at }) => {
    const renewal = renewals.findLast((it) => it.replica === replica && it.at <= at);
    if (!renewal) return `${clock(at)} ${replica} sent ${what} without ever having led`;
    const lateMs = at - renewal.at - leaseMs;
    return lateMs > 0 ? `${clock(at)} ${replica} sent ${what} ${lateMs} ms after its lease ran out` : [];
  });

/** A run in which nothing happened proves nothing. */
export const notVacuous: Invariant = (history) => [
  ...(history.deletions.length === 0 ? ['no pod was deleted'] : []),
  ...(history.blames.some(({ what }) => what.endsWith(':NoExecute')) ? [] : ['no silent node was tainted']),
  ...(countLeaders(history) < 2 ? ['the leader never changed'] : []),
];

export function countLeaders({ leaderWrites }: Pick<History, 'leaderWrites'>): number {
  return new Set(leaderWrites.map(({ replica }) => replica)).size;
}

export const INVARIANTS: Readonly<Record<string, Invariant>> = {
  budget: budgetKept,
  'current-pods': currentPodsKept,
  'healthy-nodes': healthyNodesSpared,
  fencing: writesFenced,
  vacuity: notVacuous,
};

/** What keeps the cluster from having healthy, untainted nodes with one ready pod of `image` each. */
export function unconverged(nodes: readonly Node[], pods: readonly Pod[], image: string): string[] {
  return nodes.flatMap((node) => {
    const { name } = node.metadata;
    const [pod, ...others] = pods.filter(({ spec }) => spec?.nodeName === name);
    if (!isReady(node)) return `${name} is not ready`;
    if (node.spec?.taints?.length) return `${name} is tainted`;
    if (!pod || others.length > 0) return `${name} has ${pod ? 'several pods' : 'no pod'}`;
    if (imageOf(pod) !== image) return `${name} runs ${imageOf(pod)}, not ${image}`;
    return isTerminating(pod) || !isReady(pod) ? `the pod of ${name} is not ready` : [];
  });
}
