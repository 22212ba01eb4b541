import { ConfigMaps, Endpoints, ref, type KubeClient, type Resource } from '@yurt/kube';
import { annotationFormat, leaseFormat, type Format } from './formats.ts';
import type { Lock } from './lock.ts';
import { ObjectLock } from './object-lock.ts';
import { PairedLock } from './paired-lock.ts';

export const LOCK_TYPES = ['leases', 'configmaps', 'endpoints', 'configmapsleases', 'endpointsleases'] as const;
export type LockType = (typeof LOCK_TYPES)[number];

export interface LockOptions {
  readonly type: LockType;
  /** Give it a transport of its own and no limiter, so that a renewal never waits behind other requests. */
  readonly client: KubeClient;
  readonly namespace: string;
  readonly name: string;
}

const FORMATS: Readonly<Record<LockType, readonly [Format, Format?]>> = {
  leases: [leaseFormat],
  configmaps: [annotationFormat(ConfigMaps)],
  endpoints: [annotationFormat(Endpoints)],
  configmapsleases: [annotationFormat(ConfigMaps), leaseFormat],
  endpointsleases: [annotationFormat(Endpoints), leaseFormat],
};

export function createLock({ type, client, namespace, name }: LockOptions): Lock {
  if (!LOCK_TYPES.includes(type)) {
    throw new RangeError(`unknown lock type ${JSON.stringify(type)}; use one of ${LOCK_TYPES.join(', ')}`);
  }
  if (!name || !namespace) throw new RangeError('a lock needs a name and a namespace');
  const lockIn = (format: Format): ObjectLock => new ObjectLock(client, format, ref(name, namespace));
  const [primary, secondary] = FORMATS[type];
  return secondary ? new PairedLock(lockIn(primary), lockIn(secondary)) : lockIn(primary);
}

/** The resources on which a lock of this type needs `get`, `watch`, `create` and `update`. */
export function lockResources(type: LockType): Resource[] {
  return FORMATS[type].flatMap((format) => (format ? [format.resource] : []));
}
