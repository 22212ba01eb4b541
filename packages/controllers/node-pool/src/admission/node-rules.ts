import type { FieldError } from '@yurt/admission';
import {
  EDGE_WORKER_LABEL,
  HOST_NETWORK_LABEL,
  NODE_POOL_LABEL,
  poolOf,
  PREVIOUS_ATTRIBUTES_ANNOTATION,
  type CachedNode,
} from '@yurt/apis';

const CONVERSION_ACCOUNT = 'yurt-manager-yurt-node-conversion-controller';

export const EDGE_LABEL_ERROR = labelError(
  EDGE_WORKER_LABEL,
  'only the node itself or a cluster administrator may add, change or remove it',
);

/** The changes of labels that nobody may make. */
export function membershipErrors(node: CachedNode, stored: CachedNode): FieldError[] {
  const errors: FieldError[] = [];
  const [from, to] = [poolOf(stored), poolOf(node)];
  if (from && to && from !== to) {
    errors.push(labelError(NODE_POOL_LABEL, `the node is in the pool ${from}; remove the label before it joins ${to}`));
  }
  const [was, is] = [labelOf(stored, HOST_NETWORK_LABEL), labelOf(node, HOST_NETWORK_LABEL)];
  const isShed = !is && !to;
  if (was && was !== is && !isShed) {
    errors.push(labelError(HOST_NETWORK_LABEL, 'cannot be changed, and can be removed only from a node in no pool'));
  }
  return errors;
}

/** What the record names is taken off a node, so a node that wrote its own could shed any taint or label. */
export function recordErrors(node: CachedNode, stored: CachedNode, username: string): FieldError[] {
  const [was, is] = [stored, node].map(({ metadata }) => metadata.annotations?.[PREVIOUS_ATTRIBUTES_ANNOTATION]);
  if (was === is || !username.startsWith('system:node:')) return [];
  const field = `metadata.annotations.${PREVIOUS_ATTRIBUTES_ANNOTATION}`;
  return [{ field, reason: 'FieldValueForbidden', message: 'a node may not change it' }];
}

/** Whether the update changes the edge label, and its author is not one of those whose job that is. */
export function needsAdministrator(node: CachedNode, stored: CachedNode, username: string, namespace: string): boolean {
  return (
    labelOf(node, EDGE_WORKER_LABEL) !== labelOf(stored, EDGE_WORKER_LABEL) &&
    username !== `system:node:${node.metadata.name}` &&
    username !== `system:serviceaccount:${namespace}:${CONVERSION_ACCOUNT}`
  );
}

function labelOf({ metadata }: CachedNode, key: string): string {
  return metadata.labels?.[key] ?? '';
}

function labelError(key: string, message: string): FieldError {
  return { field: `metadata.labels.${key}`, reason: 'FieldValueForbidden', message };
}
