import { ClusterRoleBindings, ClusterRoles } from '@yurt/kube';
import type { ControlPlane } from './control-plane.ts';

/** A definition's `permissions` fit this. */
export interface Right {
  readonly group: string;
  readonly resource: string;
  readonly verbs: readonly string[];
  readonly names?: readonly string[];
}

/** Gives a user exactly these rights, in every namespace. */
export async function grantRights({ client }: ControlPlane, user: string, rights: readonly Right[]): Promise<void> {
  const metadata = { name: user };
  const apiGroup = 'rbac.authorization.k8s.io';
  const rules = rights.map(({ group, resource, verbs, names }) => ({
    apiGroups: [group],
    resources: [resource],
    resourceNames: names,
    verbs,
  }));
  await client.create(ClusterRoles, { metadata, rules });
  await client.create(ClusterRoleBindings, {
    metadata,
    roleRef: { apiGroup, kind: 'ClusterRole', name: user },
    subjects: [{ apiGroup, kind: 'User', name: user }],
  });
}
