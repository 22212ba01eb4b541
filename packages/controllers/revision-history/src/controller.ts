import { ControllerRevisions, DaemonSets, keyOf, Pods, type DaemonSet } from '@yurt/kube';
import {
  allow,
  attemptAll,
  defineController,
  StaleCacheError,
  workersFlag,
  type Context,
  type Controller,
  type Requeue,
} from '@yurt/runtime';
import { Memory } from './memory.ts';
import { planHistory } from './plan.ts';
import { podsOf, revisionsFor, sameSpec, watches } from './triggers.ts';
import { Writer } from './writer.ts';

export interface RevisionHistoryOptions {
  /** How long kube-controller-manager is given to go first. */
  readonly waitMs?: number;
}

type Memories = Map<string, Memory>;

/** A refusal or a batch of labels leaves work that no change in the cache announces. */
const FOLLOW_UP_MS = 1000;

export function defineRevisionHistory({ waitMs = 5000 }: RevisionHistoryOptions = {}): Controller {
  return defineController({
    name: 'controller-revision-history-controller',
    aliases: ['controllerrevision', 'history'],
    summary: "Keeps DaemonSets' revision history, beside kube-controller-manager or without it",
    workers: workersFlag('history', 3),
    rbac: [
      allow(DaemonSets, ['get']),
      // For `blockOwnerDeletion`, where owner-reference permissions are enforced.
      allow(DaemonSets, ['update'], { subresource: 'finalizers' }),
      allow(ControllerRevisions, ['get', 'create', 'patch', 'delete']),
      allow(Pods, ['patch']),
    ],

    for: DaemonSets,
    when: (before, after) => !sameSpec(before, after),
    watches,

    state: (): Memories => new Map(),
    reconcile: (daemonSet, context) => reconcile(daemonSet, context, waitMs),
    gone(daemonSet, { state }) {
      state.delete(keyOf(daemonSet));
    },
  });
}

export const revisionHistory = defineRevisionHistory();

async function reconcile(daemonSet: DaemonSet, context: Context<Memories>, waitMs: number): Promise<Requeue | void> {
  const { cache, client, state } = context;
  const memory = state.get(keyOf(daemonSet)) ?? new Memory();
  state.set(keyOf(daemonSet), memory);
  const plan = (): ReturnType<Memory['schedule']> => {
    const revisions = revisionsFor(daemonSet, cache);
    memory.refresh(daemonSet, revisions);
    const { unpatchable, taken } = memory;
    const steps = planHistory({ daemonSet, revisions, pods: podsOf(daemonSet, cache), unpatchable, taken });
    return memory.schedule(steps, performance.now(), waitMs);
  };

  const { due, nextInMs } = plan();
  if (due.length === 0) return nextInMs < Infinity ? { afterMs: nextInMs } : undefined;

  const live = await client.find(DaemonSets, daemonSet);
  if (!live || !sameSpec(live, daemonSet)) throw new StaleCacheError([DaemonSets.plural]);
  // The cache has moved on during that read, so plan again.
  const writer = new Writer(live, memory, context);
  await attemptAll(plan().due.map((step) => () => writer.take(step)));
  return { afterMs: Math.min(nextInMs, waitMs, FOLLOW_UP_MS) };
}
