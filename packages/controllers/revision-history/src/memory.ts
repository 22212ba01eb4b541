import type { ControllerRevision, DaemonSet } from '@yurt/kube';
import type { Step } from './steps.ts';

/** What this leader remembers of one DaemonSet. Losing it costs a wait or a repeated warning, never safety. */
export class Memory {
  readonly unpatchable = new Set<string>();
  readonly taken = new Set<string>();
  #neededSince = new Map<string, number>();
  #incarnation = '';

  /** Forgets what concerned an earlier spec, or a revision that is gone. */
  refresh({ metadata }: DaemonSet, revisions: readonly ControllerRevision[]): void {
    for (const uid of this.unpatchable) {
      if (!revisions.some((revision) => revision.metadata.uid === uid)) this.unpatchable.delete(uid);
    }
    const incarnation = `${metadata.uid}/${metadata.generation}`;
    if (incarnation === this.#incarnation) return;
    this.#incarnation = incarnation;
    this.#neededSince.clear();
    this.taken.clear();
  }

  /** The steps whose wait is over, and the time until the next one's is. A need that lapses starts afresh. */
  schedule(steps: readonly Step[], now: number, waitMs: number): { due: Step[]; nextInMs: number } {
    const needs = steps.flatMap(({ after }) => after ?? []);
    this.#neededSince = new Map(needs.map((need) => [need, this.#neededSince.get(need) ?? now]));
    const leftMs = (need?: string): number => (need ? (this.#neededSince.get(need) ?? now) + waitMs - now : 0);
    return {
      due: steps.filter(({ after }) => leftMs(after) <= 0),
      nextInMs: Math.min(...needs.map(leftMs).filter((ms) => ms > 0)),
    };
  }
}
