import { createReadStream, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { FLEET_USER_AGENT } from '@yurt/testing';

/** One write, as the API server recorded it. */
export interface Write {
  readonly verb: string;
  readonly path: string;
  readonly resource: string;
  readonly subresource?: string;
  readonly name: string;
  /** The election identity of the replica that sent it, if one did. */
  readonly replica?: string;
  readonly isFromKubelet?: boolean;
  readonly receivedAt: number;
  /** Absent, like all below, if the API server was killed before it could log the end. */
  readonly answeredAt?: number;
  readonly status?: number;
  readonly request?: unknown;
  readonly response?: unknown;
}

interface AuditEvent {
  readonly auditID: string;
  readonly stage: string;
  readonly verb: string;
  readonly requestURI: string;
  readonly userAgent?: string;
  readonly objectRef?: Partial<Pick<Write, 'resource' | 'subresource' | 'name'>>;
  readonly requestReceivedTimestamp: string;
  readonly stageTimestamp: string;
  readonly responseStatus?: { readonly code: number };
  readonly requestObject?: unknown;
  readonly responseObject?: unknown;
}

const MANAGER = 'system:serviceaccount:kube-system:yurt-manager';

/** Writes a policy that keeps only what the invariants read, and gives the API server's flag for it. */
export function auditPolicyFlag(dir: string): string {
  const verbs = ['create', 'update', 'patch', 'delete', 'deletecollection'];
  const core = (...resources: string[]): object[] => [{ group: '', resources }];
  const rules = [
    { level: 'RequestResponse', verbs, resources: core('pods/status', 'nodes', 'nodes/status') },
    { level: 'RequestResponse', verbs, resources: core('pods'), users: [MANAGER] },
    { level: 'RequestResponse', verbs, resources: [{ group: 'apps', resources: ['daemonsets'] }] },
    { level: 'Metadata', verbs, users: [MANAGER] },
  ];
  const file = path.join(dir, 'audit-policy.json');
  writeFileSync(
    file,
    JSON.stringify({ apiVersion: 'audit.k8s.io/v1', kind: 'Policy', omitManagedFields: true, rules }),
  );
  return `--audit-policy-file=${file}`;
}

export function replicaOf(userAgent: string): string | undefined {
  const identity = /^yurt-manager\/\S+ \((.+)\)\//.exec(userAgent)?.[1];
  return identity && decodeURIComponent(identity);
}

/** In order of arrival. A request is logged as it arrives and again as it ends, and the later entry wins. */
export async function readWrites(file: string): Promise<Write[]> {
  const writes = new Map<string, Write>();
  for await (const line of createInterface({ input: createReadStream(file) })) {
    const event = JSON.parse(line) as AuditEvent;
    const { verb, userAgent = '', objectRef: { resource = '', subresource, name = '' } = {} } = event;
    writes.set(event.auditID, {
      verb,
      path: event.requestURI.replace(/\?.*/, ''),
      resource,
      subresource,
      name,
      replica: replicaOf(userAgent),
      isFromKubelet: userAgent === FLEET_USER_AGENT,
      receivedAt: Date.parse(event.requestReceivedTimestamp),
      answeredAt: event.stage === 'RequestReceived' ? undefined : Date.parse(event.stageTimestamp),
      status: event.responseStatus?.code,
      request: event.requestObject,
      response: event.responseObject,
    });
  }
  return [...writes.values()];
}
