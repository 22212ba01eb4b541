import type { CachedPod } from '@yurt/apis';
import { isConflict, isNotFound, messageOf, Nodes, Pods, ref, type KubeClient } from '@yurt/kube';
import PQueue from 'p-queue';
import { CliError } from '../errors.ts';
import { dryRunSuffix, type DryRun } from '../flags.ts';
import { counted, print, printable, printData, remark, type OutputFormat } from '../output.ts';
import type { Session } from '../session.ts';
import { hasOffer, HELD_BACK, isHeld, refusalOf } from './checks.ts';
import { nodeOf, select, type Selection } from './selection.ts';

export interface UpdateOptions {
  readonly dryRun?: DryRun;
  readonly output?: OutputFormat;
}

interface Outcome {
  readonly result: 'started' | 'refused' | 'failed';
  readonly reason?: string;
}

const CONCURRENCY = 8;
const REPLACED: Outcome = { result: 'refused', reason: 'it was deleted or replaced meanwhile' };

export async function updatePods(session: Session, selection: Selection, options: UpdateOptions): Promise<void> {
  const { dryRun = 'none', output } = options;
  const { pods, missing } = await select(session, selection);
  // A selection may well take in pods that are up to date. A pod that was named gets an answer.
  const candidates = selection.pods.length > 0 ? pods : pods.filter(hasOffer);
  const isText = output !== 'json' && output !== 'yaml';

  const attempt = async (pod: CachedPod) => {
    const outcome = await startUpdate(session.client, pod, dryRun);
    const { name, namespace } = pod.metadata;
    const subject = `pod/${name}${selection.allNamespaces ? ` in ${namespace}` : ''}`;
    if (outcome.reason) remark(printable(`${subject} ${outcome.result}: ${outcome.reason}`));
    else if (isText) print(`${subject} on ${nodeOf(pod)} is updating${dryRunSuffix(dryRun)}`);
    return { namespace, pod: name, node: nodeOf(pod), ...outcome };
  };
  const items = await new PQueue({ concurrency: CONCURRENCY }).addAll(candidates.map((pod) => () => attempt(pod)));
  printData({ dryRun: dryRun !== 'none', items }, output);

  const held = pods.filter(isHeld).length;
  if (selection.pods.length === 0 && held > 0) remark(`${counted(held, 'pod')} ${HELD_BACK}`);

  const left = items.filter(({ result }) => result !== 'started').length;
  const problems = left > 0 ? [...missing, `${left} of ${counted(items.length, 'update')} did not start`] : missing;
  if (problems.length > 0) throw new CliError(problems.join('; '));
  if (items.length === 0) remark(pods.length > 0 ? 'No selected pod has an update on offer.' : 'No OTA pods match.');
}

async function startUpdate(client: KubeClient, listed: CachedPod, dryRun: DryRun): Promise<Outcome> {
  try {
    // In a large fleet the list is old by the time that a pod's turn comes.
    const home = nodeOf(listed);
    const [pod, node] = await Promise.all([client.get(Pods, listed), home ? client.find(Nodes, ref(home)) : undefined]);
    const { uid } = listed.metadata;
    if (pod.metadata.uid !== uid) return REPLACED;
    const reason = refusalOf(pod, node);
    if (reason) return { result: 'refused', reason };
    if (dryRun !== 'client') {
      await client.delete(Pods, pod, { preconditions: { uid }, dryRun: dryRun === 'server' ? ['All'] : undefined });
    }
    return { result: 'started' };
  } catch (error) {
    return isNotFound(error) || isConflict(error) ? REPLACED : { result: 'failed', reason: messageOf(error) };
  }
}
