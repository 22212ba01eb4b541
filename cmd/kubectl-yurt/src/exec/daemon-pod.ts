import { daemonSetUidOf, isNodeReady, isPodReady } from '@yurt/apis';
import {
  compareNames,
  conditionOf,
  DaemonSets,
  formatSelector,
  isForbidden,
  isTerminating,
  Pods,
  ref,
  type Pod,
} from '@yurt/kube';
import { NodeRegistry } from '@yurt/node-registry';
import { CliError } from '../errors.ts';
import type { Session } from '../session.ts';

const DEFAULT_CONTAINER_ANNOTATION = 'kubectl.kubernetes.io/default-container';

/** Fails at once where the API server would spend its timeout on a kubelet that cannot answer. */
export async function findDaemonPod({ client, namespace }: Session, name: string, nodeName: string): Promise<Pod> {
  const daemonSet = await client.find(DaemonSets, ref(name, namespace));
  if (!daemonSet) throw new CliError(`DaemonSet "${name}" does not exist in namespace "${namespace}"`);

  // Whoever has rights in one namespace only may still exec there.
  const node = await new NodeRegistry(client).get(nodeName).catch((error: unknown) => {
    if (!isForbidden(error)) throw error;
  });
  if (node && !isNodeReady(node)) {
    const ready = conditionOf(node, 'Ready');
    const why = ready ? (ready.message ?? `Ready is ${ready.status}`) : 'it has never reported';
    throw new CliError(`node "${nodeName}" is ${ready?.status === 'False' ? 'not ready' : 'offline'}: ${why}`);
  }

  const pods = await client.list(Pods, {
    namespace,
    labelSelector: formatSelector(daemonSet.spec?.selector ?? {}),
    fieldSelector: `spec.nodeName=${nodeName}`,
  });
  const [best] = pods.filter((pod) => daemonSetUidOf(pod) === daemonSet.metadata.uid).toSorted(byPreference);
  if (best && isRunning(best)) return best;
  const state = best && `: ${best.metadata.name} is ${isTerminating(best) ? 'Terminating' : best.status?.phase}`;
  throw new CliError(`DaemonSet "${name}" has no running pod on node "${nodeName}"${state ?? ''}`);
}

/** The named container, else the pod's default, else its first. */
export function chooseContainer({ metadata, spec, status }: Pod, wanted: string | undefined): string {
  const names = [spec?.containers, spec?.initContainers, spec?.ephemeralContainers].flatMap(
    (containers) => containers?.map(({ name }) => name) ?? [],
  );
  const annotated = names.find((name) => name === metadata.annotations?.[DEFAULT_CONTAINER_ANNOTATION]);
  const chosen = wanted ?? annotated ?? names[0] ?? '';
  if (!names.includes(chosen)) {
    throw new CliError(`pod ${metadata.name} has no container "${chosen}"; it has ${names.join(', ')}`);
  }
  const state = [status?.containerStatuses, status?.initContainerStatuses, status?.ephemeralContainerStatuses]
    .flatMap((statuses) => statuses ?? [])
    .find(({ name }) => name === chosen)?.state;
  const stopped = state?.waiting ?? state?.terminated;
  if (!stopped) return chosen;
  const reason = stopped.reason ? `: ${stopped.reason}` : '';
  throw new CliError(`container "${chosen}" of pod ${metadata.name} is not running${reason}`);
}

function isRunning(pod: Pod): boolean {
  return pod.status?.phase === 'Running' && !isTerminating(pod);
}

/** A node has two pods during a surge, and while a replaced one winds down. */
function byPreference(a: Pod, b: Pod): number {
  return (
    Number(isRunning(b)) - Number(isRunning(a)) ||
    Number(isPodReady(b)) - Number(isPodReady(a)) ||
    compareNames(b.metadata.creationTimestamp ?? '', a.metadata.creationTimestamp ?? '')
  );
}
