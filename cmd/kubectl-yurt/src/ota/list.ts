import { POD_NEED_UPGRADE, tokenOf, type CachedNode, type CachedPod } from '@yurt/apis';
import { controllerOf } from '@yurt/kube';
import { otaStateOf, type OtaState } from '@yurt/ota';
import { hashOf } from '@yurt/revisions';
import { CliError } from '../errors.ts';
import { formatTable, print, printData, remark, type Column, type OutputFormat } from '../output.ts';
import type { Session } from '../session.ts';
import { hasOffer, isHeld, isReachable, refusalOf } from './checks.ts';
import { nodeOf, select, type Selection } from './selection.ts';

export interface OfferRow {
  readonly namespace?: string;
  readonly pod: string;
  readonly node: string;
  readonly online: boolean;
  readonly owner?: string;
  readonly state: OtaState;
  /** The hashes of the revisions. */
  readonly running?: string;
  readonly offered?: string;
  /** Why `ota update` would refuse the update on offer. */
  readonly refusal?: string;
}

const NAMESPACE: Column<OfferRow> = { title: 'NAMESPACE', cell: ({ namespace }) => namespace };
const COLUMNS: readonly Column<OfferRow>[] = [
  { title: 'NODE', cell: ({ node }) => node },
  { title: 'ONLINE', cell: ({ online }) => (online ? 'yes' : 'no') },
  { title: 'POD', cell: ({ pod }) => pod },
  { title: 'OWNER', cell: ({ owner }) => owner },
  { title: 'UPDATE', cell: ({ state }) => state },
  { title: 'RUNNING', wide: true, cell: ({ running }) => running },
  { title: 'OFFERED', wide: true, cell: ({ offered }) => offered },
  { title: 'REFUSAL', wide: true, cell: ({ refusal }) => refusal },
];

export function offerRow(pod: CachedPod, node: CachedNode | undefined): OfferRow {
  const owner = controllerOf(pod);
  return {
    namespace: pod.metadata.namespace,
    pod: pod.metadata.name,
    node: nodeOf(pod),
    online: isReachable(node),
    owner: owner?.kind === 'Node' ? 'static' : owner && `${owner.kind.toLowerCase()}/${owner.name}`,
    state: otaStateOf(pod),
    running: hashOf(pod),
    ...(hasOffer(pod) && { offered: tokenOf(pod, POD_NEED_UPGRADE) || undefined }),
    ...((hasOffer(pod) || isHeld(pod)) && { refusal: refusalOf(pod, node) }),
  };
}

export async function listOffers(session: Session, selection: Selection, output: OutputFormat): Promise<void> {
  const { pods, nodes, missing } = await select(session, selection);
  const { allNamespaces } = selection;
  const rows = pods.map((pod) => offerRow(pod, nodes.get(nodeOf(pod))));
  if (!printData({ items: rows }, output)) {
    if (rows.length > 0) print(formatTable(rows, allNamespaces ? [NAMESPACE, ...COLUMNS] : COLUMNS, output));
    else if (missing.length === 0)
      remark(`No OTA pods found${allNamespaces ? '' : ` in ${session.namespace} namespace`}.`);
  }
  if (missing.length > 0) throw new CliError(missing.join('; '));
}
