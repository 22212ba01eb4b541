import { type CachedNode, LEASE_NAMESPACE, type NodeLease } from '@yurt/apis';
import { conditionOf, objectKey } from '@yurt/kube';
import { isEvicting } from './plan.ts';
import type { Settings } from './settings.ts';
import { isCounted, zoneKeyOf } from './zones.ts';

/**
 * What is known of one node. Silence is measured on our own clock, `now`; the node's timestamps are only compared
 * with each other. The fields are worked out when the node changes, so that a pass over a quiet one allocates nothing.
 */
export class NodeHealth {
  readonly name: string;
  readonly leaseKey: string;
  node: CachedNode;
  /** The status of the `Ready` condition. */
  readiness?: string;
  zoneKey = '';
  isCounted = true;
  isEvicting = false;
  #heardAt: number;
  #heartbeatTime?: string;
  readonly #renewTimes = { cache: '', live: '' };

  /** A node that has never reported has been silent for its whole age. */
  constructor(node: CachedNode, now: number, timeOfDay: number) {
    const { name, creationTimestamp = '' } = node.metadata;
    this.name = name;
    this.leaseKey = objectKey(name, LEASE_NAMESPACE);
    this.node = node;
    this.#heardAt = now - Math.max(0, timeOfDay - Date.parse(creationTimestamp) || 0);
    this.#read(node, now);
  }

  seeNode(node: CachedNode, now: number): void {
    if (node !== this.node) this.#read(node, now);
  }

  /**
   * Any new renewal counts, even an earlier one: a device's clock can be set back. Each source is remembered apart,
   * since a frozen cache differs from the API server without anything being new.
   */
  seeLease(lease: NodeLease | undefined, now: number, source: 'cache' | 'live' = 'cache'): void {
    const renewTime = lease?.spec?.renewTime;
    if (!renewTime) return;
    if (renewTime !== this.#renewTimes.cache && renewTime !== this.#renewTimes.live) this.#heardAt = now;
    this.#renewTimes[source] = renewTime;
  }

  /** Starts its grace period again. */
  forgive(now: number): void {
    this.#heardAt = now;
  }

  /** The share of its grace period that it has used: above 1 it has expired. 0 if it is `Unknown` already. */
  graceUsed(now: number, { graceMs, startupGraceMs }: Settings): number {
    if (this.readiness === 'Unknown') return 0;
    return (now - this.#heardAt) / Math.max(1, this.readiness === undefined ? startupGraceMs : graceMs);
  }

  #read(node: CachedNode, now: number): void {
    const ready = conditionOf(node, 'Ready');
    // A node that comes back has been heard, even within the second of its last heartbeat.
    if (ready && (ready.status !== this.readiness || ready.lastHeartbeatTime !== this.#heartbeatTime)) {
      this.#heardAt = now;
    }
    this.node = node;
    this.readiness = ready?.status;
    this.#heartbeatTime = ready?.lastHeartbeatTime;
    this.zoneKey = zoneKeyOf(node);
    this.isCounted = isCounted(node);
    this.isEvicting = isEvicting(node);
  }
}
