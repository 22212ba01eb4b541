import { autonomyOf, isEdgeNode, poolOf, type CachedNode } from '@yurt/apis';
import { conditionOf, formatDuration, type Node } from '@yurt/kube';
import { kubeletAddressOf } from '@yurt/node-registry';
import { formatAge, type Column } from '../output.ts';

const POOL_COLUMN: Column<Node> = { title: 'POOL', cell: poolOf };

export function nodeColumns(
  heartbeats: ReadonlyMap<string, string>,
  now: number,
  membership = POOL_COLUMN,
): Column<Node>[] {
  const lastHeartbeat = ({ metadata }: Node): string => {
    const age = formatAge(heartbeats.get(metadata.name), now);
    return age ? `${age} ago` : 'never';
  };
  return [
    { title: 'NAME', cell: ({ metadata }) => metadata.name },
    { title: 'STATUS', cell: describeStatus },
    { title: 'HEARTBEAT', cell: lastHeartbeat },
    membership,
    { title: 'AUTONOMY', cell: describeAutonomy },
    { title: 'AGE', cell: ({ metadata }) => formatAge(metadata.creationTimestamp, now) },
    { title: 'EDGE', wide: true, cell: (node) => String(isEdgeNode(node)) },
    { title: 'ADDRESS', wide: true, cell: kubeletAddressOf },
    { title: 'VERSION', wide: true, cell: ({ status }) => status?.nodeInfo?.kubeletVersion },
  ];
}

/** In the words of `kubectl get nodes`. */
function describeStatus(node: Node): string {
  const ready = conditionOf(node, 'Ready');
  const readiness = ready ? (ready.status === 'True' ? 'Ready' : 'NotReady') : 'Unknown';
  return node.spec?.unschedulable ? `${readiness},SchedulingDisabled` : readiness;
}

/** What is in effect, whichever annotation it comes from. */
export function describeAutonomy(node: CachedNode): string {
  const autonomy = autonomyOf(node);
  switch (autonomy.kind) {
    case 'none':
      return 'off';
    case 'unlimited':
      return 'unlimited';
    case 'invalid':
      return `invalid(${autonomy.text.slice(0, 20)})`;
    case 'limited':
      return formatDuration(autonomy.seconds * 1000)
        .replace(/m0s$/, 'm')
        .replace(/h0m$/, 'h');
  }
}
