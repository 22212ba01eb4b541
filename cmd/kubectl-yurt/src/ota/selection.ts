import { CachedNodes, CachedPods, daemonSetUidOf, type CachedNode, type CachedPod } from '@yurt/apis';
import { compareNames, keyOf, Pods, ref } from '@yurt/kube';
import { otaStateOf } from '@yurt/ota';
import { CliError } from '../errors.ts';
import { listView } from '../lists.ts';
import { readDaemonSet } from '../rollout/sources.ts';
import type { Session } from '../session.ts';
import { kindNamed, parseTarget } from '../target.ts';

export interface SelectionFlags {
  readonly target?: readonly string[];
  readonly node?: readonly string[];
  readonly nodeSelector?: string;
  readonly selector?: string;
  readonly allNamespaces?: boolean;
}

/** Either pods by name, or those that meet all the other parts. */
export interface Selection extends Omit<SelectionFlags, 'target' | 'node'> {
  readonly pods: readonly string[];
  readonly daemonSet?: string;
  readonly nodes: readonly string[];
}

export interface Selected {
  /** By node, then by name. */
  readonly pods: readonly CachedPod[];
  readonly nodes: ReadonlyMap<string, CachedNode>;
  /** One sentence for each pod or node that was named and does not exist. */
  readonly missing: readonly string[];
}

export function parseSelection(flags: SelectionFlags): Selection {
  const { target = [], node = [], nodeSelector, selector, allNamespaces } = flags;
  const nodes = [...new Set(node.flatMap((names) => names.split(',')))];
  // An unset shell variable must not widen the selection to everything.
  const given = { node: nodes, 'node-selector': [nodeSelector], selector: [selector] };
  for (const [flag, values] of Object.entries(given)) {
    if (values.some((value) => value?.trim() === '')) throw new CliError(`--${flag} must not be empty`);
  }
  if (target.length > 0 && allNamespaces) throw new CliError('a name needs a namespace, so it cannot be used with -A');

  const filters = { nodes, nodeSelector, selector, allNamespaces };
  if (kindNamed(target[0]?.split('/')[0] ?? '') === 'ds')
    return { ...filters, pods: [], daemonSet: parseTarget('ota', target).name };
  const pods = [...new Set(target.map(podName))];
  if (pods.length > 0 && isNarrowed(filters)) {
    throw new CliError('pod names cannot be used with --node, --node-selector or --selector');
  }
  return { ...filters, pods };
}

/** Updates have no budget, so "everywhere" must be said and never follows from leaving something out. */
export function requireExplicit(selection: Selection, all = false): void {
  const isChosen = selection.pods.length > 0 || isNarrowed(selection);
  if (isChosen && all) throw new CliError('--all cannot be used with pod names, --node, --node-selector or --selector');
  if (!isChosen && !all) {
    throw new CliError('say what to update: pod names, --node, --node-selector, --selector, or --all for every node');
  }
}

function isNarrowed({ nodes, nodeSelector, selector }: Omit<Selection, 'pods'>): boolean {
  return nodes.length > 0 || nodeSelector !== undefined || selector !== undefined;
}

function podName(word: string): string {
  const name = word.replace(/^(po|pods?)\//i, '');
  if (name && !name.includes('/')) return name;
  throw new CliError(`expected ds/NAME or names of pods, but got ${JSON.stringify(word)}`);
}

export async function select(session: Session, selection: Selection): Promise<Selected> {
  const [nodeList, { pods, missing }] = await Promise.all([
    listView(session.client, { ...CachedNodes, labelSelector: selection.nodeSelector }),
    selection.pods.length > 0 ? podsNamed(session, selection.pods) : podsMatching(session, selection),
  ]);
  const nodes = new Map(nodeList.map((node) => [keyOf(node), node]));
  const absence = selection.nodeSelector ? 'does not exist or does not match --node-selector' : 'does not exist';
  return {
    pods: pods
      .filter((pod) => !selection.nodeSelector || nodes.has(nodeOf(pod)))
      .sort((a, b) => compareNames(nodeOf(a), nodeOf(b)) || compareNames(keyOf(a), keyOf(b))),
    nodes,
    missing: [
      ...missing,
      ...selection.nodes.filter((name) => !nodes.has(name)).map((name) => `node "${name}" ${absence}`),
    ],
  };
}

export function nodeOf(pod: CachedPod): string {
  return pod.spec?.nodeName ?? '';
}

interface Found {
  readonly pods: CachedPod[];
  readonly missing: string[];
}

async function podsNamed({ client, namespace }: Session, names: readonly string[]): Promise<Found> {
  const found: Found = { pods: [], missing: [] };
  for (const name of names) {
    const pod = await client.find(Pods, ref(name, namespace));
    if (pod) found.pods.push(pod);
    else found.missing.push(`pod "${name}" does not exist in namespace "${namespace}"`);
  }
  return found;
}

async function podsMatching(session: Session, selection: Selection): Promise<Found> {
  const { daemonSet, nodes, selector, allNamespaces } = selection;
  const owner = daemonSet === undefined ? undefined : await readDaemonSet(session, daemonSet);
  const pods = await listView(session.client, {
    ...CachedPods,
    namespace: allNamespaces ? undefined : session.namespace,
    labelSelector: selector,
    fieldSelector: nodes.length === 1 ? `spec.nodeName=${nodes.join('')}` : undefined,
  });
  const isSelected = (pod: CachedPod): boolean =>
    otaStateOf(pod) !== 'unmanaged' &&
    (!owner || daemonSetUidOf(pod) === owner.metadata.uid) &&
    (nodes.length === 0 || nodes.includes(nodeOf(pod)));
  return { pods: pods.filter(isSelected), missing: [] };
}
