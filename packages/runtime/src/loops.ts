import { pause } from '@yurt/kube';
import { failuresOf } from './attempt-all.ts';
import type { Context, Requeue } from './controller.ts';
import type { FlagValues } from './flags.ts';
import { StaleCacheError, type Inputs } from './inputs.ts';

export interface LoopContext<State = undefined> extends Context<State> {
  /** Aborts when the controller is told to stop. Long work finishes its present step and starts no other. */
  readonly stopping: AbortSignal;
  /** How long in all, since the controller started, its inputs have been stale or the process has been frozen. */
  readonly blindMs: () => number;
}

/** Work that time calls for, rather than a change. It runs on the leader, and only while the inputs are fresh. */
export interface Loop<State = undefined> {
  /** For the log. */
  readonly name: string;
  /** From the end of one run to the start of the next. The first starts at once. */
  periodMs(flags: FlagValues): number;
  /** May ask for the next run after another delay than the period. A failure is logged, and the loop goes on. */
  run(context: LoopContext<State>): Promise<Requeue | void>;
}

const SAMPLE_MS = 1000;

/** Adds up the time in which a controller could not see the cluster. It has to be sampled about once a second. */
export class Blindness {
  readonly #isStale: () => boolean;
  readonly #now: () => number;
  #sampledAt: number;
  #wasStale = false;
  #totalMs = 0;

  constructor(isStale: () => boolean, now = () => performance.now()) {
    this.#isStale = isStale;
    this.#now = now;
    this.#sampledAt = now();
  }

  /** Gives the total. It asks the clock itself, so it is right even for the first code to run after a freeze. */
  readonly sample = (): number => {
    const now = this.#now();
    const isStale = this.#isStale();
    const gapMs = now - this.#sampledAt;
    if (isStale || this.#wasStale || gapMs > 2 * SAMPLE_MS) this.#totalMs += gapMs;
    this.#sampledAt = now;
    this.#wasStale = isStale;
    return this.#totalMs;
  };
}

/** Resolves when `stopping` has aborted and the runs in progress have ended. */
export async function runLoops<State>(
  loops: readonly Loop<State>[],
  inputs: Inputs,
  context: Omit<LoopContext<State>, 'blindMs'>,
): Promise<void> {
  if (loops.length === 0) return;
  const blindness = new Blindness(() => inputs.unreliable.length > 0);
  const sampling = setInterval(blindness.sample, SAMPLE_MS);
  const contextOf = ({ name }: Loop<State>): LoopContext<State> => ({
    ...context,
    log: context.log.child({ loop: name }),
    blindMs: blindness.sample,
  });
  await Promise.all(loops.map((loop) => repeat(loop, inputs, contextOf(loop)))).finally(() => clearInterval(sampling));
}

async function repeat<State>(loop: Loop<State>, inputs: Inputs, context: LoopContext<State>): Promise<void> {
  const { stopping, flags, log } = context;
  while (!stopping.aborted) {
    let delayMs = loop.periodMs(flags);
    try {
      await inputs.untilFresh(stopping);
      delayMs = (await loop.run(context))?.afterMs ?? delayMs;
    } catch (err) {
      const isRoutine = context.stopping.aborted || failuresOf(err).every((it) => it instanceof StaleCacheError);
      log[isRoutine ? 'debug' : 'error']({ err }, 'periodic work failed; it will run again');
    }
    await pause(delayMs, stopping);
  }
}
