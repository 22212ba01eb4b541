import type { AuditEntry, ControlPlane } from '@yurt/testing';

const MANAGER_ACCOUNT = /^system:serviceaccount:[^:]+:yurt-manager$/;

/** For each watched cluster, how many of its refusals have been taken. */
const taken = new Map<ControlPlane, number>();
/** From clusters that stopped before anyone looked. */
const leftOver: string[] = [];

const isRefusal = ({ status, user }: AuditEntry): boolean => status === 403 && MANAGER_ACCOUNT.test(user);

/** From now on `takeRefusals` covers this cluster. Throws if it keeps no audit log. */
export async function watchRefusals(plane: ControlPlane): Promise<void> {
  if (taken.has(plane)) return;
  await plane.auditLog(() => false);
  if (taken.has(plane)) return;
  taken.set(plane, 0);
  plane.beforeStop(async () => {
    leftOver.push(...(await takeFrom(plane)));
    taken.delete(plane);
  });
}

/**
 * The requests of the manager's account that got a 403 since the last call. Any that are left when a test ends fail
 * it, so a test that provokes some takes them itself.
 */
export async function takeRefusals(): Promise<string[]> {
  const current = await Promise.all([...taken.keys()].map(takeFrom));
  return [...leftOver.splice(0), ...current.flat()];
}

async function takeFrom(plane: ControlPlane): Promise<string[]> {
  const all = await plane.auditLog(isRefusal);
  const known = taken.get(plane) ?? all.length;
  if (all.length > known) taken.set(plane, all.length);
  return all.slice(known).map(({ user, verb, uri }) => `${verb} ${uri} by ${user}`);
}
