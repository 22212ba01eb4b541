import { createReadStream, writeFileSync } from 'node:fs';
import path from 'node:path';

/** `Request` also records what was sent. */
export type AuditLevel = 'Metadata' | 'Request';

export interface AuditEntry {
  readonly verb: string;
  readonly uri: string;
  /** The plural, without its group. Absent for paths that are not resources. */
  readonly resource?: string;
  readonly subresource?: string;
  readonly namespace?: string;
  readonly name?: string;
  readonly user: string;
  readonly userAgent: string;
  readonly status: number;
  /** Milliseconds since the epoch, to the microsecond. */
  readonly receivedAt: number;
  /** For a watch, when it began to stream. */
  readonly answeredAt: number;
  readonly body?: unknown;
}

interface AuditEvent {
  readonly stage: string;
  readonly verb: string;
  readonly requestURI: string;
  readonly objectRef?: Pick<AuditEntry, 'resource' | 'subresource' | 'namespace' | 'name'>;
  readonly user: { readonly username?: string };
  readonly userAgent?: string;
  readonly responseStatus?: { readonly code: number };
  readonly requestReceivedTimestamp: string;
  readonly stageTimestamp: string;
  readonly requestObject?: unknown;
}

/** The API server's record of every request but its own. */
export class AuditLog {
  readonly apiServerArgs: readonly string[];
  readonly #file: string;

  constructor(dir: string, level: AuditLevel) {
    const policy = path.join(dir, 'audit-policy.json');
    const rules = [{ level: 'None', users: ['system:apiserver'] }, { level }];
    writeFileSync(
      policy,
      JSON.stringify({ apiVersion: 'audit.k8s.io/v1', kind: 'Policy', omitStages: ['RequestReceived'], rules }),
    );
    this.#file = path.join(dir, 'audit.log');
    // The size is in megabytes: large enough that the file is never rotated.
    this.apiServerArgs = [
      `--audit-policy-file=${policy}`,
      `--audit-log-path=${this.#file}`,
      '--audit-log-maxsize=100000',
    ];
  }

  async read(keep: (entry: AuditEntry) => boolean): Promise<AuditEntry[]> {
    const entries: AuditEntry[] = [];
    let unfinished = '';
    for await (const chunk of createReadStream(this.#file, 'utf8') as AsyncIterable<string>) {
      const lines = (unfinished + chunk).split('\n');
      unfinished = lines.pop() ?? '';
      for (const line of lines) {
        const event = JSON.parse(line) as AuditEvent;
        // A watch is logged twice, as it starts and as it ends.
        if (event.stage !== (event.verb === 'watch' ? 'ResponseStarted' : 'ResponseComplete')) continue;
        const entry = entryOf(event);
        if (keep(entry)) entries.push(entry);
      }
    }
    return entries;
  }
}

function entryOf(event: AuditEvent): AuditEntry {
  const { resource, subresource, namespace, name } = event.objectRef ?? {};
  return {
    verb: event.verb,
    uri: event.requestURI,
    resource,
    subresource,
    namespace,
    name,
    user: event.user.username ?? '',
    userAgent: event.userAgent ?? '',
    status: event.responseStatus?.code ?? 0,
    receivedAt: epochMs(event.requestReceivedTimestamp),
    answeredAt: epochMs(event.stageTimestamp),
    body: event.requestObject,
  };
}

const epochMs = (microTime: string): number => Date.parse(microTime) + Number(microTime.slice(23, 26)) / 1000;

export function isWrite({ verb }: Pick<AuditEntry, 'verb'>): boolean {
  return ['create', 'update', 'patch', 'delete', 'deletecollection'].includes(verb);
}
