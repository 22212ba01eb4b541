import type { CachedNode } from '@yurt/apis';
import type { Settings } from './settings.ts';

export type ZoneState = 'Normal' | 'PartialDisruption' | 'FullDisruption';

/** Spelled as Kubernetes spells it, because it is the `zone` label of the metrics. */
export function zoneKeyOf({ metadata: { labels = {} } }: CachedNode): string {
  const [region, zone] = ['region', 'zone'].map(
    (part) => labels[`failure-domain.beta.kubernetes.io/${part}`] ?? labels[`topology.kubernetes.io/${part}`] ?? '',
  );
  return region || zone ? `${region}:\0:${zone}` : '';
}

export function isCounted(node: CachedNode): boolean {
  return node.metadata.labels?.['node.kubernetes.io/exclude-disruption'] === undefined;
}

/** A zone's latest census, and its nodes that wait for a `NoExecute` taint, first in, first out. */
export class Zone {
  readonly key: string;
  readonly waiting = new Set<string>();
  /** Its nodes, counted or not. */
  members = 0;
  size = 0;
  notReady = 0;
  state: ZoneState = 'Normal';
  #rate: number;
  /** When the bucket, which holds one token, is full. */
  #tokenAt = -Infinity;

  constructor(key: string, rate: number) {
    this.key = key;
    this.#rate = rate;
  }

  /** Taints per second. */
  get rate(): number {
    return this.#rate;
  }

  /** When the next node may be taken. */
  get dueAt(): number {
    return this.#rate > 0 && this.waiting.size > 0 ? this.#tokenAt : Infinity;
  }

  /** A change of rate gives no token that was not there, so flapping between states speeds nothing up. */
  setRate(rate: number, now: number): void {
    if (rate === this.#rate) return;
    const isFull = this.#rate > 0 && this.#tokenAt <= now;
    if (!isFull) this.#tokenAt = now + 1000 / rate;
    this.#rate = rate;
  }

  /** The node whose turn has come, if any. */
  take(now: number): string | undefined {
    const [name] = this.waiting;
    if (name === undefined || now < this.dueAt) return undefined;
    this.waiting.delete(name);
    this.#tokenAt = now + 1000 / this.#rate;
    return name;
  }
}

/** What a census needs to know of a node. */
export interface Resident {
  readonly name: string;
  readonly zoneKey: string;
  readonly readiness?: string;
  readonly isCounted: boolean;
  readonly isEvicting: boolean;
}

/** Slows tainting down where so many nodes are down that the fault is more likely the network's, or ours. */
export class Zones {
  readonly #settings: Settings;
  readonly #zones = new Map<string, Zone>();
  #isAllDown = false;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  /** Whether no counted node anywhere is ready. Then nothing is evicted, as there is nowhere to go. */
  get isAllDown(): boolean {
    return this.#isAllDown;
  }

  values(): Iterable<Zone> {
    return this.#zones.values();
  }

  /** Makes the queues hold exactly those of these nodes that are due a taint. Those that wait keep their place. */
  queue(nodes: Iterable<Resident>): void {
    const due = new Map<string, string>();
    for (const { name, zoneKey, readiness, isEvicting } of nodes) {
      if (!isEvicting && (readiness === 'False' || readiness === 'Unknown')) due.set(name, zoneKey);
    }
    for (const { key, waiting } of this.#zones.values()) {
      for (const name of waiting) if (due.get(name) !== key) waiting.delete(name);
    }
    for (const [name, zoneKey] of due) this.of(zoneKey).waiting.add(name);
  }

  /** Sets each zone's state and rate, and gives the zones whose state has changed. */
  census(nodes: Iterable<Resident>, now: number, leftOut?: ReadonlySet<string>): Zone[] {
    for (const zone of this.#zones.values()) {
      // An empty zone has stayed for one census, so that it was reported as empty.
      if (zone.members === 0 && zone.waiting.size === 0) this.#zones.delete(zone.key);
      zone.members = zone.size = zone.notReady = 0;
    }
    for (const node of nodes) {
      const zone = this.of(node.zoneKey);
      zone.members++;
      if (!node.isCounted || leftOut?.has(node.name)) continue;
      zone.size++;
      if (node.readiness !== 'True') zone.notReady++;
    }

    const zones = [...this.#zones.values()];
    const changed = zones.filter((zone) => zone.state !== this.#stateOf(zone));
    for (const zone of changed) zone.state = this.#stateOf(zone);
    this.#isAllDown = zones.some(({ size }) => size > 0) && zones.every(({ size, notReady }) => notReady === size);
    for (const zone of zones) zone.setRate(this.#rateOf(zone), now);
    return changed;
  }

  of(key: string): Zone {
    let zone = this.#zones.get(key);
    if (!zone) this.#zones.set(key, (zone = new Zone(key, this.#settings.rate)));
    return zone;
  }

  #stateOf({ size, notReady }: Zone): ZoneState {
    if (size > 0 && notReady === size) return 'FullDisruption';
    // Kubernetes compares 32-bit floats, which decides the cases at the threshold.
    const isUnhealthy = notReady >= 3 && Math.fround(notReady / size) >= Math.fround(this.#settings.unhealthyShare);
    return isUnhealthy ? 'PartialDisruption' : 'Normal';
  }

  #rateOf({ state, size }: Zone): number {
    const { rate, secondaryRate, largeZoneSize } = this.#settings;
    if (this.#isAllDown) return 0;
    if (state !== 'PartialDisruption') return rate;
    return size > largeZoneSize ? secondaryRate : 0;
  }
}
