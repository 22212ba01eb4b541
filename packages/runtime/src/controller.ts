import type { Source } from '@yurt/informer';
import { Events, type KubeClient, type KubeObject, type ObjectRef } from '@yurt/kube';
import type { Logger } from 'pino';
import type { Registry } from 'prom-client';
import type { EventRecorder } from './events.ts';
import type { Flag, FlagValues } from './flags.ts';
import type { CacheReader, Input } from './inputs.ts';
import type { Loop } from './loops.ts';
import { allow, allowCaching, type Permission } from './rbac.ts';

/** What a controller has from the moment that it starts to lead. */
export interface Environment {
  readonly cache: CacheReader;
  readonly flags: FlagValues;
  readonly log: Logger;
  readonly registry: Registry;
  /** The working namespace. */
  readonly namespace: string;
  /** The names of the controllers that this manager runs, for one that relies on another. */
  readonly enabled: ReadonlySet<string>;
}

export interface Context<State = undefined> extends Environment {
  /** Bound to `signal`. It refuses to write once the lease has run out or a cache has gone stale. */
  readonly client: KubeClient;
  readonly events: EventRecorder;
  readonly signal: AbortSignal;
  readonly state: State;
  /** Owns work that outlasts the run: its failure is logged, and a graceful stop waits for it. */
  readonly inBackground: (work: Promise<unknown>) => void;
}

/** Asks for another run, even if nothing changes. */
export interface Requeue {
  readonly afterMs: number;
}

/** A failure that only a change to the objects can cure, so it is not retried. */
export class TerminalError extends Error {
  override readonly name = 'TerminalError';
}

/** Says whether an update matters. Creations and deletions always do. */
export type UpdateFilter<T> = (before: T, after: T) => boolean;

export interface Watch<T extends KubeObject = KubeObject> extends Input {
  readonly source: Source<T>;
  keys(object: T, cache: CacheReader): string | readonly string[] | undefined;
  when?(before: T, after: T): boolean;
}

/** Wakes the controller for the keys that `keys` gives. It runs on the old and on the new object. */
export function watch<T extends KubeObject>(
  source: Source<T>,
  keys: Watch<T>['keys'],
  options: { readonly when?: UpdateFilter<T>; readonly optional?: boolean } = {},
): Watch {
  return { source, keys, ...options };
}

export interface ControllerSpec<T extends KubeObject, State> {
  /** Its name in `--controllers`, metrics, events and the user agent. */
  readonly name: string;
  readonly aliases?: readonly string[];
  /** One line for `--help`. */
  readonly summary: string;
  /** One worker if absent. */
  readonly workers?: Flag<number>;
  readonly flags?: readonly Flag[];
  /** Rights beyond caching its inputs and recording events. */
  readonly rbac?: readonly Permission[];

  /** The objects that it reconciles. */
  readonly for: Source<T>;
  /** Which of them concern it. A change that makes one stop concerning it still gets a run. */
  only?(object: T): boolean;
  /** Which of their updates matter. */
  when?(before: T, after: T): boolean;
  /** Keys that get a run at the start even if nothing has them, so that `gone` can create the object. */
  readonly startKeys?: readonly string[];
  readonly watches?: readonly Watch[];
  readonly reads?: readonly Input[];

  /** Memory that outlives a run, such as expectations and metrics. A new leader starts without it. */
  state?(environment: Environment): State;
  /** Return nothing, ask for another run, or throw to be retried with back-off. */
  reconcile(object: T, context: Context<State>): Promise<Requeue | void>;
  /** Runs in place of `reconcile` when the object does not exist. */
  gone?(object: ObjectRef, context: Context<State>): Promise<Requeue | void> | void;
  /** Periodic work, beside the runs that changes cause. */
  readonly loops?: readonly Loop<State>[];
}

export interface Controller extends ControllerSpec<KubeObject, unknown> {
  readonly aliases: readonly string[];
  /** Its workers flag included. */
  readonly flags: readonly Flag[];
  readonly inputs: readonly Input[];
  /** Every right that it needs. */
  readonly permissions: readonly Permission[];
}

export function defineController<T extends KubeObject, State = undefined>(spec: ControllerSpec<T, State>): Controller {
  const { aliases = [], workers, flags = [], rbac = [], watches = [], reads = [] } = spec;
  const inputs = [{ source: spec.for }, ...watches, ...reads];
  return {
    ...spec,
    aliases,
    flags: workers ? [workers, ...flags] : flags,
    inputs,
    permissions: [...inputs.map(({ source }) => allowCaching(source)), allow(Events, ['create', 'patch']), ...rbac],
  };
}
