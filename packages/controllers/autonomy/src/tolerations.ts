import {
  autonomyOf,
  isEdgeNode,
  MIRROR_POD_ANNOTATION,
  ORIGINAL_TOLERATION_ANNOTATIONS,
  type Autonomy,
  type CachedNode,
  type CachedPod,
} from '@yurt/apis';
import type { Toleration } from '@yurt/kube';

export interface TolerationPlan {
  /** The pod's whole list. */
  readonly tolerations: readonly Toleration[];
  /** Only those that change. `null` removes one. */
  readonly annotations: Readonly<Record<string, string | null>>;
}

/** What is to become of the tolerations of one taint. */
interface Setting {
  /** Undefined is without limit. */
  readonly seconds: number | undefined;
  /** The annotation's new value, if it changes. */
  readonly saved?: string | null;
}

/** Stretches a pod's outage tolerations to its node's autonomy, or restores them. Undefined if they are right. */
export function planTolerations(pod: CachedPod, node: CachedNode): TolerationPlan | undefined {
  if (!isEdgeNode(node) || belongsToNode(pod)) return undefined;
  const autonomy = autonomyOf(node);
  const present = pod.spec?.tolerations ?? [];
  const annotations: Record<string, string | null> = {};
  let tolerations = present;

  for (const [taint, annotation] of Object.entries(ORIGINAL_TOLERATION_ANNOTATIONS)) {
    const matches = ({ key, effect }: Toleration): boolean => key === taint && effect === 'NoExecute';
    // Of several tolerations of one taint, eviction heeds the first.
    const first = present.find(matches);
    const setting = first && settingFor(first, pod.metadata.annotations?.[annotation], autonomy);
    if (!setting) continue;
    if (setting.saved !== undefined) annotations[annotation] = setting.saved;
    tolerations = tolerations.map((each) => (matches(each) ? withSeconds(each, setting.seconds) : each));
  }

  const settled = Object.keys(annotations).length === 0 && tolerations.every((each, at) => each === present[at]);
  if (settled) return undefined;
  return { tolerations: tolerations.map((each) => withSeconds(each, exact(each.tolerationSeconds))), annotations };
}

/** Daemon and static pods would come back on the same node, so their eviction is not ours to time. */
function belongsToNode({ metadata: { annotations, ownerReferences = [] } }: CachedPod): boolean {
  return Boolean(annotations?.[MIRROR_POD_ANNOTATION]) || ownerReferences.some(({ kind }) => kind === 'DaemonSet');
}

function settingFor(toleration: Toleration, saved: string | undefined, autonomy: Autonomy): Setting | undefined {
  if (autonomy.kind === 'none' || autonomy.kind === 'invalid') {
    const seconds = parseSeconds(saved);
    // An annotation left behind would undo the user's later edits.
    return seconds === undefined ? undefined : { seconds, saved: null };
  }
  const seconds = autonomy.kind === 'limited' ? autonomy.seconds : undefined;
  if (saved !== undefined) return { seconds };
  // The pod's own toleration has no limit, and autonomy must not give it one.
  if (toleration.tolerationSeconds === undefined) return undefined;
  return { seconds, saved: String(exact(toleration.tolerationSeconds)) };
}

function withSeconds(toleration: Toleration, seconds: number | undefined): Toleration {
  const { tolerationSeconds, ...rest } = toleration;
  if (tolerationSeconds === seconds) return toleration;
  return seconds === undefined ? rest : { ...rest, tolerationSeconds: seconds };
}

function parseSeconds(text = ''): number | undefined {
  if (!/^[+-]?\d{1,64}$/.test(text)) return undefined;
  const seconds = BigInt(text);
  return BigInt.asIntN(64, seconds) === seconds ? Number(seconds) : undefined;
}

/** JSON rounds the largest 64-bit integers up and out of range. 285 million years serve as well. */
function exact(seconds: number | undefined): number | undefined {
  return seconds && Math.max(Number.MIN_SAFE_INTEGER, Math.min(Number.MAX_SAFE_INTEGER, seconds));
}
