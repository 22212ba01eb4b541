import { isDeepStrictEqual } from 'node:util';
import { isNodeReady, POOL_NAME_LABEL, type CachedNode, type NodePool } from '@yurt/apis';
import { compareNames, type StringMap } from '@yurt/kube';

const MAX_LABEL_VALUE_LENGTH = 63;

/** As a merge patch. The rest of the status belongs to the hub leader controller. */
export interface MemberStatus {
  readonly nodes: readonly string[] | null;
  readonly readyNodeNum: number;
  readonly unreadyNodeNum: number;
}

/** Nothing if the pool's status is right. */
export function planStatus({ status }: NodePool, members: readonly CachedNode[]): MemberStatus | undefined {
  const names = members.map(({ metadata }) => metadata.name).toSorted(compareNames);
  const readyNodeNum = members.filter(isNodeReady).length;
  const unreadyNodeNum = members.length - readyNodeNum;
  const isRight =
    status?.readyNodeNum === readyNodeNum &&
    status.unreadyNodeNum === unreadyNodeNum &&
    isDeepStrictEqual(status.nodes ?? [], names);
  return isRight ? undefined : { nodes: names.length > 0 ? names : null, readyNodeNum, unreadyNodeNum };
}

/** The label by which YurtHub finds the pool, if it lacks it and its name fits. */
export function planPoolLabels({ metadata: { name, labels } }: NodePool): StringMap | undefined {
  if (labels?.[POOL_NAME_LABEL] === name || name.length > MAX_LABEL_VALUE_LENGTH) return undefined;
  return { [POOL_NAME_LABEL]: name };
}
