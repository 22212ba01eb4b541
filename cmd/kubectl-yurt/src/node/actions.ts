import { autonomyOf, EDGE_WORKER_LABEL, isEdgeNode } from '@yurt/apis';
import { messageOf, type Node, type Scope } from '@yurt/kube';
import { NodeNotHealthyError, type NodeRegistry, type Registration } from '@yurt/node-registry';
import { CliError } from '../errors.ts';
import { formatTable, print, printable, printData, remark, type Column, type OutputFormat } from '../output.ts';
import { describeAutonomy, nodeColumns } from './table.ts';

export async function createNode(
  registry: NodeRegistry,
  registration: Registration,
  format: OutputFormat,
): Promise<void> {
  const node = await registry.create(registration);
  if (format === 'wide') await printNodeTable(registry, [node], format);
  else if (!printData(node, format)) print(`node/${node.metadata.name} created`);
  warnUnlessEdge(node);
}

export async function getNode(registry: NodeRegistry, name: string, format: OutputFormat): Promise<void> {
  const node = await registry.get(name);
  if (!printData(node, format)) await printNodeTable(registry, [node], format);
}

export async function listNodes(registry: NodeRegistry, selectors: Scope, format: OutputFormat): Promise<void> {
  const items = await registry.list(selectors);
  if (printData({ apiVersion: 'v1', kind: 'List', items }, format)) return;
  if (items.length === 0) remark('No nodes found');
  else await printNodeTable(registry, items, format);
}

/** One failure does not spare the other nodes. */
export async function deleteNodes(registry: NodeRegistry, names: readonly string[]): Promise<void> {
  const failures: string[] = [];
  for (const name of new Set(names)) {
    await registry.delete(name).then(
      () => print(`node/${name} deleted`),
      (error: unknown) => failures.push(messageOf(error)),
    );
  }
  if (failures.length > 0) throw new CliError(failures.join('; '));
}

export async function locateNode(registry: NodeRegistry, name: string, force: boolean): Promise<void> {
  try {
    print(printable(await registry.location(name, { force })));
  } catch (cause) {
    if (!(cause instanceof NodeNotHealthyError)) throw cause;
    throw new CliError(`${cause.message}; --force prints its location anyway`, { cause });
  }
}

export async function setAutonomy(registry: NodeRegistry, name: string, duration: string): Promise<void> {
  const node = await registry.setAutonomy(name, duration);
  print(`node/${name} autonomy: ${describeAutonomy(node)}`);
  warnUnlessEdge(node);
}

/** Reads `KEY=VALUE` pairs, which commas may join. The API server judges the keys and values. */
export function parseLabels(texts: readonly string[]): Record<string, string> {
  const labels = new Map<string, string>();
  for (const pair of texts.flatMap((text) => text.split(','))) {
    const [, key, value = ''] = /^([^=]+)=(.*)$/.exec(pair) ?? [];
    if (!key) throw new CliError(`expected a label, as in KEY=VALUE, but got ${JSON.stringify(pair)}`);
    if ((labels.get(key) ?? value) !== value) throw new CliError(`the label ${key} is given two values`);
    labels.set(key, value);
  }
  return Object.fromEntries(labels);
}

export async function printNodeTable(
  registry: NodeRegistry,
  nodes: readonly Node[],
  format: OutputFormat,
  membership?: Column<Node>,
): Promise<void> {
  const { times, leasesForbidden } = await registry.heartbeats(nodes);
  print(formatTable(nodes, nodeColumns(times, Date.now(), membership), format));
  if (leasesForbidden) remark('warning: you may not list Leases in kube-node-lease, so heartbeats may lag by minutes');
}

function warnUnlessEdge(node: Node): void {
  if (isEdgeNode(node) || autonomyOf(node).kind === 'none') return;
  remark(
    `warning: node "${node.metadata.name}" lacks the label ${EDGE_WORKER_LABEL}=true, ` +
      "so its pods' tolerations will not follow this setting",
  );
}
