import {
  EDGE_WORKER_LABEL,
  HOST_NETWORK_LABEL,
  NODE_POOL_LABEL,
  NOT_READY_TAINT,
  PREVIOUS_ATTRIBUTES_ANNOTATION,
  UNREACHABLE_TAINT,
  type PoolAttributes,
} from '@yurt/apis';
import { labelValueProblem, qualifiedNameProblem, type StringMap, type Taint } from '@yurt/kube';

// Admission, the kubelet or another controller decides these. A pool that set one would fight it for ever.
const RESERVED_LABELS: ReadonlySet<string> = new Set([
  NODE_POOL_LABEL,
  HOST_NETWORK_LABEL,
  EDGE_WORKER_LABEL,
  ...['os', 'arch'].flatMap((name) => [`kubernetes.io/${name}`, `beta.kubernetes.io/${name}`]),
]);
const RESERVED_ANNOTATIONS: ReadonlySet<string> = new Set([
  PREVIOUS_ATTRIBUTES_ANNOTATION,
  'node.alpha.kubernetes.io/ttl',
]);
const RESERVED_TAINTS: ReadonlySet<string> = new Set([
  NOT_READY_TAINT,
  UNREACHABLE_TAINT,
  ...['unschedulable', 'memory-pressure', 'disk-pressure', 'pid-pressure', 'network-unavailable'].map(
    (name) => `node.kubernetes.io/${name}`,
  ),
]);
const EFFECTS: ReadonlySet<string> = new Set(['NoSchedule', 'PreferNoSchedule', 'NoExecute']);

export const isReservedLabel = (key: string): boolean => RESERVED_LABELS.has(key);
export const isReservedAnnotation = (key: string): boolean => RESERVED_ANNOTATIONS.has(key);
export const isReservedTaint = (key: string): boolean => RESERVED_TAINTS.has(key);

/** What of a pool's spec its members can be given, and names for the rest. Admission may never have seen the pool. */
export function usableAttributes(spec: PoolAttributes): { attributes: PoolAttributes; rejected: string[] } {
  const rejected: string[] = [];
  const accept = (what: string, key: string, isUsable: boolean): boolean => {
    if (!isUsable) rejected.push(`${what} ${JSON.stringify(key)}`);
    return isUsable;
  };
  const labels = Object.entries(spec.labels ?? {}).filter(([key, value]) =>
    accept('label', key, isValidPair(key, value) && !isReservedLabel(key)),
  );
  const annotations = Object.entries(spec.annotations ?? {}).filter(([key]) =>
    accept('annotation', key, !qualifiedNameProblem(key.toLowerCase()) && !isReservedAnnotation(key)),
  );
  const taints = spec.taints?.filter(({ key, value, effect }) =>
    accept('taint', key, isValidPair(key, value) && EFFECTS.has(effect) && !isReservedTaint(key)),
  );
  const attributes = normalize({
    labels: Object.fromEntries(labels),
    annotations: Object.fromEntries(annotations),
    taints,
  });
  return { attributes, rejected };
}

function isValidPair(key: string, value = ''): boolean {
  return !qualifiedNameProblem(key) && !labelValueProblem(value);
}

/** The form in which attributes are recorded and compared: whatever is empty is left out. */
export function normalize({ labels, annotations, taints = [] }: PoolAttributes): PoolAttributes {
  const hasEntries = (map: StringMap = {}): boolean => Object.keys(map).length > 0;
  return {
    ...(hasEntries(labels) && { labels }),
    ...(hasEntries(annotations) && { annotations }),
    ...(taints.length > 0 && { taints: taints.map(normalizeTaint) }),
  };
}

function normalizeTaint({ key, value, effect, timeAdded }: Taint): Taint {
  return { key, ...(value && { value }), effect, ...(timeAdded && { timeAdded }) };
}
