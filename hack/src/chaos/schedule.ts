import { createHash } from 'node:crypto';

const DEPOSING = ['kill', 'freeze', 'refuse-lock'] as const;
const NETWORK = ['half-open', 'freeze-watch', 'lose-answers', 'reset', '429', '500'] as const;
const CONTROL_PLANE = ['restart-api-server', 'restart-etcd', 'compact'] as const;
const HOLDS = ['pause', 'close-window'] as const;

export type FaultKind =
  | (typeof DEPOSING | typeof NETWORK | typeof CONTROL_PLANE | typeof HOLDS)[number]
  | 'terminate'
  | 'outage';

export interface Step {
  readonly kind: FaultKind;
  /** The calm before it. */
  readonly afterMs: number;
  readonly forMs: number;
  readonly target: 'leader' | 'standby';
  /** In [0, 1): picks the nodes, the watch or the standby. */
  readonly choice: number;
}

export interface ScheduleOptions {
  readonly seed: number;
  readonly durationMs: number;
  readonly leaseMs: number;
  readonly graceMs: number;
  /** After one handover, leaves out the faults that end a replica. */
  readonly isSoak: boolean;
}

/** Lanes run side by side, each one step after another: faults of replicas, the control plane and nodes, and holds. */
export function planSchedule({ seed, durationMs, leaseMs, graceMs, isSoak }: ScheduleOptions): Step[][] {
  let draws = 0;
  const random = (): number => createHash('sha256').update(`${seed}/${draws++}`).digest().readUInt32BE() / 2 ** 32;
  const between = (low: number, high: number): number => Math.round(low + random() * (high - low));
  const pick = <T>(items: readonly T[]): T => items[Math.floor(random() * items.length)] as T;
  const step = (kind: FaultKind, afterMs: number, forMs: number): Step => {
    return { kind, afterMs, forMs, target: random() < 0.75 ? 'leader' : 'standby', choice: random() };
  };
  const lane = (next: () => Step, steps: Step[] = []): Step[] => {
    let at = steps.reduce((sum, { afterMs, forMs }) => sum + afterMs + forMs, 0);
    for (let it = next(); at + it.afterMs < durationMs; it = next()) {
      steps.push(it);
      at += it.afterMs + it.forMs;
    }
    return steps;
  };

  // Every run begins by deposing the leader, so that none goes without a handover.
  const opening = isSoak ? 'terminate' : pick(DEPOSING);
  const openingMs = opening === 'kill' || opening === 'terminate' ? 0 : leaseMs + 3000;
  const first: Step = { ...step(opening, between(1500, 4000), openingMs), target: 'leader' };
  const replicaFaults = isSoak ? [...NETWORK, 'freeze' as const] : [...NETWORK, ...DEPOSING];
  const calm = isSoak ? 4 : 1;
  return [
    lane(() => {
      const kind = pick(replicaFaults);
      const isInstant = kind === 'kill' || kind === 'reset';
      return step(
        kind,
        calm * between(1000, 4000),
        isInstant ? 0 : between(1000, kind === 'freeze-watch' ? 15_000 : 9000),
      );
    }, [first]),
    lane(() => step(pick(CONTROL_PLANE), calm * between(10_000, 30_000), between(0, 3000))),
    lane(() => step('outage', calm * between(500, 4000), between(graceMs, graceMs * 2.5))),
    lane(() => step(pick(HOLDS), calm * between(3000, 9000), between(2000, 5000))),
  ];
}
