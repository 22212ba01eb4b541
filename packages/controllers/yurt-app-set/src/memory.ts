import { randomInt } from 'node:crypto';
import type { YurtAppSet } from '@yurt/apis';
import { compareNames, type ControllerRevision } from '@yurt/kube';
import { Expectations } from '@yurt/workqueue';
import { recordsSpecOf } from './revisions.ts';
import { GROUP_NAMES, type Group, type Outcomes } from './status.ts';

/** How the API server completes a `generateName`. */
const MAX_PREFIX = 58;
const SUFFIX_LENGTH = 5;
const SUFFIX_LETTERS = 'bcdfghjklmnpqrstvwxz2456789';

/** Short, because every write is checked against the API server anyway. Waiting only saves those reads. */
const CACHE_LAG_MS = 5000;

/** What this leader remembers of one set. */
export class Memory {
  readonly uid: string;
  readonly unseen = new Expectations({ ttlMs: CACHE_LAG_MS });
  readonly failures = Object.fromEntries(GROUP_NAMES.map((group) => [group, new Failures()])) as Record<
    Group,
    Failures
  >;
  /** What the status has yet to tell. It outlives a pass that is cut short, since the next has nothing left to do. */
  outcomes: Outcomes = {};
  /** The status that we last sent or found to be right, which the cache may not show yet. */
  status?: YurtAppSet['status'];
  /** The uid of a current revision that the API server lets nobody change. */
  unpatchable?: string;
  /** The pools with several workloads, as last reported. */
  crowded = '';
  readonly #names = new Map<string, string>();
  readonly #verdicts = new WeakMap<ControllerRevision, { readonly generation?: number; readonly matches: boolean }>();

  constructor(uid: string) {
    this.uid = uid;
  }

  /** Judged once for each generation and cached revision, since every change in a workload's status asks again. */
  recordsSpecOf(set: YurtAppSet, revision: ControllerRevision): boolean {
    const { generation } = set.metadata;
    const known = this.#verdicts.get(revision);
    if (known && known.generation === generation) return known.matches;
    const matches = recordsSpecOf(set, revision);
    this.#verdicts.set(revision, { generation, matches });
    return matches;
  }

  /** Random, but the same for each attempt: a create that got no answer may still land, and then the retry clashes. */
  nameFor(pool: string, prefix: string): string {
    const letters = Array.from({ length: SUFFIX_LENGTH }, () => SUFFIX_LETTERS[randomInt(SUFFIX_LETTERS.length)]);
    const name = this.#names.get(pool) ?? prefix.slice(0, MAX_PREFIX) + letters.join('');
    this.#names.set(pool, name);
    return name;
  }

  forgetName(pool: string): void {
    this.#names.delete(pool);
  }

  keepNames(pools: ReadonlySet<string>): void {
    for (const pool of this.#names.keys()) if (!pools.has(pool)) this.#names.delete(pool);
  }
}

/** The writes of one group whose last attempt failed, the longest ago first. */
export class Failures {
  readonly #messages = new Map<string, string>();

  has(subject: string): boolean {
    return this.#messages.has(subject);
  }

  note(subject: string, message: string): void {
    this.clear(subject);
    this.#messages.set(subject, message);
  }

  clear(subject: string): void {
    this.#messages.delete(subject);
  }

  keep(subjects: ReadonlySet<string>): void {
    for (const subject of this.#messages.keys()) if (!subjects.has(subject)) this.clear(subject);
  }

  /** Those that failed go last and take turns, so that none of them keeps the others from being tried. */
  inTurn<T extends { readonly subject: string }>(tasks: readonly T[]): T[] {
    const ranks = new Map([...this.#messages.keys()].map((subject, rank) => [subject, rank]));
    return tasks.toSorted((a, b) => (ranks.get(a.subject) ?? -1) - (ranks.get(b.subject) ?? -1));
  }

  /** In an order that the turns do not change, since a new message means a write of the status. */
  get summary(): string | undefined {
    const first = [...this.#messages].sort(([a], [b]) => compareNames(a, b)).slice(0, 3);
    const more = this.#messages.size > first.length ? ['and more'] : [];
    return [...first.map(([subject, message]) => `${subject}: ${message}`), ...more].join('; ') || undefined;
  }
}
