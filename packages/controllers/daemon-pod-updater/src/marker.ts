import type { CachedPod } from '@yurt/apis';
import { ignoreNotFound, Pods, type KubeClient } from '@yurt/kube';
import { attemptAll } from '@yurt/runtime';
import type { Mark } from './marks.ts';

const MAX_MARKS = 250;

/** Writes conditions. Each version of a pod is its own object in the cache, so these sets empty themselves. */
export class Marker {
  readonly #written = new WeakSet<CachedPod>();
  readonly #failed = new WeakSet<CachedPod>();

  /** Leaves out what is written but not yet in the cache, and puts what failed behind the rest. */
  due(marks: readonly Mark[]): Mark[] {
    return marks
      .filter(({ pod }) => !this.#written.has(pod))
      .sort((a, b) => Number(this.#failed.has(a.pod)) - Number(this.#failed.has(b.pod)));
  }

  /** Writes one batch. Its arrival in the cache starts the pass that writes the next. */
  write(marks: readonly Mark[], client: KubeClient): Promise<void> {
    return attemptAll(
      marks.slice(0, MAX_MARKS).map(({ pod, patch }) => async () => {
        try {
          await client.patch(Pods, pod, patch, { subresource: 'status' }).catch(ignoreNotFound);
          this.#written.add(pod);
        } catch (error) {
          this.#failed.add(pod);
          throw error;
        }
      }),
    );
  }
}
