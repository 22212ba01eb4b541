import {
  isRecord,
  keyOf,
  Leases,
  resourceName,
  parseJson,
  toMicroTime,
  toTime,
  type KubeObject,
  type Lease,
  type ObjectMeta,
  type Resource,
} from '@yurt/kube';
import type { LeaderRecord, LockState } from './lock.ts';

export interface LockObject extends KubeObject {
  readonly metadata: ObjectMeta;
  readonly spec?: Lease['spec'];
}

/** How client-go keeps a record in one kind of object. */
export interface Format {
  readonly resource: Resource<LockObject>;
  decode(object: LockObject): LockState;
  /** Leaves the rest of the object as it is. */
  encode<T extends { readonly metadata: Partial<ObjectMeta> }>(object: T, record: LeaderRecord): T;
}

const ANNOTATION = 'control-plane.alpha.kubernetes.io/leader';

export const leaseFormat: Format = {
  resource: Leases,
  decode: ({ spec = {} }) => ({
    fingerprint: JSON.stringify(spec),
    record: {
      holder: spec.holderIdentity ?? '',
      leaseDurationSeconds: spec.leaseDurationSeconds ?? 0,
      acquiredAt: parseTime(spec.acquireTime),
      renewedAt: parseTime(spec.renewTime),
      transitions: spec.leaseTransitions ?? 0,
    },
  }),
  encode: (object, { holder, leaseDurationSeconds, acquiredAt, renewedAt, transitions }) => ({
    ...object,
    spec: {
      holderIdentity: holder,
      leaseDurationSeconds,
      acquireTime: acquiredAt === undefined ? undefined : toMicroTime(acquiredAt),
      renewTime: renewedAt === undefined ? undefined : toMicroTime(renewedAt),
      leaseTransitions: transitions,
    },
  }),
};

export function annotationFormat(resource: Resource<LockObject>): Format {
  return {
    resource,
    decode(object) {
      const text = object.metadata.annotations?.[ANNOTATION] ?? '{}';
      const record = parseAnnotation(text);
      if (record) return { record, fingerprint: text };
      throw new Error(`annotation ${ANNOTATION} of ${resourceName(resource)} ${keyOf(object)} is not a leader record`);
    },
    encode(object, { holder, leaseDurationSeconds, acquiredAt, renewedAt, transitions }) {
      const text = JSON.stringify({
        holderIdentity: holder,
        leaseDurationSeconds,
        acquireTime: acquiredAt === undefined ? null : toTime(acquiredAt),
        renewTime: renewedAt === undefined ? null : toTime(renewedAt),
        leaderTransitions: transitions,
      });
      const annotations = { ...object.metadata.annotations, [ANNOTATION]: text };
      return { ...object, metadata: { ...object.metadata, annotations } };
    },
  };
}

function parseAnnotation(text: string): LeaderRecord | undefined {
  const fields = parseJson(text);
  if (!isRecord(fields)) return undefined;
  const holder = fields.holderIdentity ?? '';
  const leaseDurationSeconds = fields.leaseDurationSeconds ?? 0;
  const transitions = fields.leaderTransitions ?? 0;
  if (typeof holder !== 'string' || !isInteger(leaseDurationSeconds) || !isInteger(transitions)) return undefined;
  const [acquiredAt, renewedAt] = [fields.acquireTime, fields.renewTime].map(parseTime);
  return { holder, leaseDurationSeconds, acquiredAt, renewedAt, transitions };
}

function isInteger(value: unknown): value is number {
  return Number.isSafeInteger(value);
}

function parseTime(text: unknown): number | undefined {
  const ms = typeof text === 'string' ? Date.parse(text) : NaN;
  return Number.isNaN(ms) ? undefined : ms;
}
