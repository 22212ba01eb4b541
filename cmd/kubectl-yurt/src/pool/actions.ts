import { CachedNodes, NODE_POOL_LABEL, NodePools, poolOf, type CachedNode, type NodePool } from '@yurt/apis';
import { isNotFound, labelValueProblem, Nodes, subdomainProblem, type KubeClient, type Scope } from '@yurt/kube';
import { NodeRegistry } from '@yurt/node-registry';
import { CliError } from '../errors.ts';
import { printNodeTable } from '../node/actions.ts';
import { formatTable, print, printData, remark, type OutputFormat } from '../output.ts';
import { formatFacts, leaderColumn, memberReport, poolColumns } from './render.ts';

export async function listPools(
  client: KubeClient,
  labelSelector: string | undefined,
  format: OutputFormat,
): Promise<void> {
  const items = await readPools(client, { labelSelector });
  if (printData({ apiVersion: 'v1', kind: 'List', items }, format)) return;
  if (items.length === 0) return remark('No pools found');
  const members = await membersByPool(client);
  const sites = items.map((pool) => ({ pool, members: members.get(pool.metadata.name) ?? [] }));
  print(formatTable(sites, poolColumns(Date.now()), format));
}

export async function describePool(client: KubeClient, name: string, format: OutputFormat): Promise<void> {
  const problem = subdomainProblem(name);
  if (problem) throw new CliError(`the name of a pool ${problem}`);
  const [pool] = await readPools(client, { fieldSelector: `metadata.name=${name}` });
  if (!pool) throw new CliError(`NodePool "${name}" does not exist`);
  const labelSelector = `${NODE_POOL_LABEL}=${name}`;
  const members = labelValueProblem(name) ? [] : await client.list(Nodes, { labelSelector });
  if (printData({ pool, members: members.map((node) => memberReport(node, pool)) }, format)) return;

  print(formatFacts({ pool, members }));
  if (members.length === 0) return;
  print('');
  await printNodeTable(new NodeRegistry(client), members, format, leaderColumn(pool));
}

/** Even one pool is listed, since a list's 404 can only mean that the kind is unknown. */
function readPools(client: KubeClient, scope: Scope): Promise<NodePool[]> {
  return client.list(NodePools, scope).catch((cause: unknown) => {
    if (!isNotFound(cause)) throw cause;
    throw new CliError(`this cluster does not serve NodePools (${NodePools.apiVersion}): install the chart's CRDs`, {
      cause,
    });
  });
}

/** By the nodes' labels: a pool's status is only as fresh as the manager. */
async function membersByPool(client: KubeClient): Promise<Map<string | undefined, CachedNode[]>> {
  const groups = new Map<string | undefined, CachedNode[]>();
  for await (const { items } of client.mapPages(Nodes, { labelSelector: NODE_POOL_LABEL }, CachedNodes.subset)) {
    for (const node of items) {
      const group = groups.get(poolOf(node)) ?? [];
      group.push(node);
      groups.set(poolOf(node), group);
    }
  }
  return groups;
}
