import { isTerminating, type Node, type Pod } from '@yurt/kube';
import { imageOf, isReady, type Deletion, type History, type Terms } from './history.ts';
import type { Site } from './layout.ts';

/** Gives one line for each violation. */
export type Invariant = (history: History) => string[];

/** A verdict on a node may be on its way when the node comes back. */
const RETURN_SLACK_MS = 5000;

const clock = (at: number): string => new Date(at).toISOString().slice(11, 23);

/** No ready pod is deleted while a budget's worth of the nodes that share it already wait for a replacement. */
function keptWithin(budget: number, deletions: readonly Deletion[], history: History): string[] {
  const { starts, outages, releases, blames, graceMs } = history;
  const replacedAt = ({ node, pod, receivedAt }: Deletion): number =>
    starts.find((start) => start.at >= receivedAt && start.node === node && start.pod !== pod)?.at ?? Infinity;
  // A lost node keeps using budget, unless an earlier release touched it, or it was known to be offline by then.
  const isExcused = (gap: Deletion, at: number): boolean =>
    outages.some(
      ({ node, from, to }) =>
        node === gap.node &&
        from + graceMs / 2 <= at &&
        gap.receivedAt <= to + RETURN_SLACK_MS &&
        (releases.some((release) => gap.decidedAt <= release.at && release.at <= at) ||
          blames.some((blame) => blame.node === node && from <= blame.at && blame.at <= gap.answeredAt)),
    );
  const gaps = deletions.map((deletion) => ({ ...deletion, until: replacedAt(deletion) }));

  return deletions.flatMap(({ pod, wasReady, answeredAt: at }) => {
    const open = gaps.filter((gap) => gap.answeredAt <= at && at < gap.until && !isExcused(gap, at));
    const nodes = [...new Set(open.map(({ node }) => node))];
    return wasReady && nodes.length > budget
      ? `${clock(at)} deleting ${pod} left ${nodes.join(', ')} without a pod; the budget is ${budget}`
      : [];
  });
}

const budgetKept: Invariant = (history) => keptWithin(history.budget, history.deletions, history);

const poolBudgetsKept: Invariant = (history) => {
  const pools = new Map(history.sites.map(({ node, pool }) => [node, pool]));
  return [...new Set(pools.values())].flatMap((pool) => {
    const deletions = history.deletions.filter(({ node }) => pools.get(node) === pool);
    return keptWithin(history.poolBudget, deletions, history).map((line) => `${line} in ${pool}`);
  });
};

/** Objects to a deletion that the DaemonSet forbade all the way from the decision to the answer. */
function neverWhile(
  what: string,
  forbids: (terms: Terms, site: Site, deletion: Deletion, history: History) => boolean,
): Invariant {
  return (history) =>
    history.deletions.flatMap((deletion) => {
      const { pod, node, decidedAt, answeredAt } = deletion;
      const site = history.sites.find((it) => it.node === node);
      const known = history.orders.findLast((order) => order.says && order.answeredAt < decidedAt);
      if (!site || !known) return [];
      // Writes that overlap may have been stored in either order.
      const possible = history.orders.filter((it) => it.answeredAt >= known.receivedAt && it.receivedAt <= answeredAt);
      return possible.every(({ says }) => says && forbids(says, site, deletion, history))
        ? `${clock(answeredAt)} ${pod} on ${node} was deleted while ${what}`
        : [];
    });
}

const pausesKept = neverWhile('the rollout was paused', ({ isPaused }) => isPaused);

const haltsKept = neverWhile('the rollout was halted', ({ isHalted }) => isHalted);

const windowsKept = neverWhile('its window was closed', (terms, site) => terms.isWindowClosed && !site.hasOwnWindow);

/** The updater's own record is not enough: the wave before must have run the release, too. */
const wavesKept = neverWhile('its wave was shut', (terms, { wave }, { answeredAt }, { starts, sites }) => {
  const isEarlier = (node: string): boolean => sites.some((site) => site.node === node && site.wave < wave);
  const isProven = starts.some(
    ({ node, image = terms.image, at }) => image === terms.image && at <= answeredAt && isEarlier(node),
  );
  return wave >= terms.openWaves || (wave > 0 && !isProven);
});

const currentPodsKept: Invariant = ({ deletions, releases }) =>
  deletions
    .filter(({ image, answeredAt }) => releases.findLast(({ at }) => at <= answeredAt)?.image === image)
    .map(({ pod, image, answeredAt }) => `${clock(answeredAt)} ${pod} was deleted while ${image} was the latest`);

/** Only a node that was cut off is blamed, whatever befell the control plane. */
const healthyNodesSpared: Invariant = ({ blames, outages }) =>
  blames
    .filter(({ node, at }) => !outages.some((it) => it.node === node && it.from <= at && at <= it.to + RETURN_SLACK_MS))
    .map(({ node, what, at }) => `${clock(at)} ${node} was in touch, but got ${what}`);

const writesFenced: Invariant = ({ leaderWrites, renewals, leaseMs }) =>
  leaderWrites.flatMap(({ replica, what, at }) => {
    const renewal = renewals.findLast((it) => it.replica === replica && it.at <= at);
    if (!renewal) return `${clock(at)} ${replica} sent ${what} without ever having led`;
    const lateMs = at - renewal.at - leaseMs;
    return lateMs > 0 ? `${clock(at)} ${replica} sent ${what} ${lateMs} ms after its lease ran out` : [];
  });

/** A run in which nothing happened proves nothing. */
const notVacuous: Invariant = (history) => [
  ...(history.deletions.length === 0 ? ['no pod was deleted'] : []),
  ...(history.blames.some(({ what }) => what.endsWith(':NoExecute')) ? [] : ['no silent node was tainted']),
  ...(countLeaders(history) < 2 ? ['the leader never changed'] : []),
];

export function countLeaders({ leaderWrites }: Pick<History, 'leaderWrites'>): number {
  return new Set(leaderWrites.map(({ replica }) => replica)).size;
}

export const INVARIANTS: Readonly<Record<string, Invariant>> = {
  budget: budgetKept,
  'pool-budget': poolBudgetsKept,
  pause: pausesKept,
  halt: haltsKept,
  window: windowsKept,
  waves: wavesKept,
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
