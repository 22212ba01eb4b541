import { YurtAppSets } from '@yurt/apis';
import { ApiError, messageOf, type Resource } from '@yurt/kube';
import { attemptAll, StaleCacheError, TerminalError } from '@yurt/runtime';
import { inGrowingBatches } from './batches.ts';
import { confirmSet, correctOwners, fenceFor, warn, type Pass } from './pass.ts';
import type { Plan, Situation } from './plan.ts';
import { RenderError, type Workload } from './render/index.ts';
import { GROUP_NAMES, GROUPS, type Group } from './status.ts';
import type { CachedWorkload } from './workloads.ts';
import { Writer } from './writer.ts';

interface Task {
  /** What it is about, in messages. */
  readonly subject: string;
  /** The cached state that it answers. While the cache shows that state, a task that is done is not taken up again. */
  readonly cause: string;
  readonly write: () => Promise<boolean>;
}

export interface Dispatched {
  readonly errors: readonly unknown[];
  /** A failure kept back writes that have never been tried. */
  readonly hasUntried: boolean;
  /** When to stop waiting for the cache to show our writes. */
  readonly expiresInMs?: number;
}

const MAX_MESSAGE = 500;

const versionOf = ({ metadata }: CachedWorkload): string => `${metadata.uid}@${metadata.resourceVersion}`;

/** Carries out a plan, and gathers what came of it. */
export class Dispatcher {
  readonly #pass: Pass;
  readonly #resource: Resource<Workload>;
  readonly #writer: Writer;
  readonly #errors: unknown[] = [];
  #hasUntried = false;

  constructor(pass: Pass, situation: Situation, resource: Resource<Workload>, revision: string) {
    this.#pass = pass;
    this.#resource = resource;
    this.#writer = new Writer(pass, situation, resource, revision);
  }

  async dispatch(plan: Plan): Promise<Dispatched> {
    const { memory } = this.#pass;
    const tasks = this.#tasksOf(plan);
    const causes = new Set(Object.values(tasks).flatMap((group) => group.map(({ cause }) => cause)));
    const unseen = () => memory.unseen.pending(memory.uid, (cause) => !causes.has(cause));
    const done = unseen().ids;
    memory.keepNames(new Set(plan.create.map(({ metadata }) => metadata.name)));

    if (plan.claim.length > 0) await this.#claim(plan.claim);
    for (const group of GROUP_NAMES) {
      const due = tasks[group].filter(({ cause }) => !done.has(cause));
      await this.#run(group, due);
    }
    const { expiresInMs } = unseen();
    return { errors: this.#errors, hasUntried: this.#hasUntried, expiresInMs };
  }

  #tasksOf(plan: Plan): Record<Group, Task[]> {
    const writer = this.#writer;
    const about = (pool: string, { metadata }: CachedWorkload): string => `${metadata.name} of pool ${pool}`;
    let occupied: Promise<Set<string | undefined>> | undefined;
    return {
      create: plan.create.map((pool) => ({
        subject: `pool ${pool.metadata.name}`,
        cause: `no workload in ${pool.metadata.name}`,
        write: async () => {
          // A pool whose tweaks fail does so before it costs a list.
          writer.render(pool);
          occupied ??= writer.findOccupied(plan.create.map(({ metadata }) => metadata.name));
          return !(await occupied).has(pool.metadata.name) && writer.create(pool);
        },
      })),
      delete: plan.delete.map(({ pool, workload }) => ({
        subject: about(pool, workload),
        cause: versionOf(workload),
        write: () => writer.delete(pool, workload),
      })),
      update: plan.update.map(({ pool, workload }) => ({
        subject: about(pool.metadata.name, workload),
        cause: versionOf(workload),
        write: () => writer.update(pool, workload),
      })),
    };
  }

  async #claim(workloads: readonly CachedWorkload[]): Promise<void> {
    await confirmSet(this.#pass);
    const writes = workloads.map((workload) => () => correctOwners(this.#pass, this.#resource, workload));
    await attemptAll(writes).catch((error: unknown) => this.#errors.push(error));
  }

  async #run(group: Group, tasks: readonly Task[]): Promise<void> {
    const { set, memory, events } = this.#pass;
    const failures = memory.failures[group];
    failures.keep(new Set(tasks.map(({ subject }) => subject)));
    if (tasks.length === 0) return;

    await confirmSet(this.#pass);
    const fence = fenceFor(this.#pass);
    let written = 0;
    const left = await inGrowingBatches(failures.inTurn(tasks), async (task) => {
      // The write is fenced too. This spares the rest of a batch its reads.
      fence();
      try {
        if (await task.write()) written++;
        memory.unseen.expect(memory.uid, task.cause);
        failures.clear(task.subject);
        return true;
      } catch (error) {
        this.#failed(group, task, error);
        // A workload that cannot be built says nothing of the other pools, and has cost the server no write.
        return error instanceof RenderError;
      }
    });
    this.#hasUntried ||= left.some(({ subject }) => !failures.has(subject));

    const failure = failures.summary;
    memory.outcomes[group] = { failure };
    if (!failure && written > 0) {
      const { action, past } = GROUPS[group];
      const message = `${past} ${written} ${this.#resource.kind}${written === 1 ? '' : 's'}`;
      events.normal(YurtAppSets, set, `Successful ${action}`, message);
    }
  }

  #failed(group: Group, { subject }: Task, error: unknown): void {
    // Neither is a fault of the workload, so the pass ends without a report.
    if (error instanceof StaleCacheError || this.#pass.signal.aborted) throw error;
    const message = (error instanceof ApiError ? error.detail || error.message : messageOf(error)).slice(
      0,
      MAX_MESSAGE,
    );
    this.#pass.memory.failures[group].note(subject, message);
    this.#errors.push(error instanceof RenderError ? new TerminalError(`${subject}: ${message}`) : error);
    if (group === 'update') warn(this.#pass, `Failed ${GROUPS.update.action}`, `${subject}: ${message}`);
  }
}
