import { ignoreNotFound, isTerminating, mergePatch, type KubeClient, type ObjectMeta, type Resource } from '@yurt/kube';
import { attemptAll } from '@yurt/runtime';

const TRIGGER_ANNOTATION = 'openyurt.io/update-trigger';

/** The Unix time in seconds, or more if that would be no change. */
export function nextTrigger(previous: string | undefined, now: number): string {
  const least = previous && /^\d{1,18}$/.test(previous) ? BigInt(previous) + 1n : 0n;
  const seconds = BigInt(Math.floor(now / 1000));
  return String(least > seconds ? least : seconds);
}

/** Makes objects pass through every hub again. Any write since they were read does too, so there is no precondition. */
export function touch<T extends { readonly metadata: ObjectMeta }>(
  client: KubeClient,
  resource: Resource<T>,
  targets: readonly T[],
): Promise<void> {
  return attemptAll(
    targets
      .filter((target) => !isTerminating(target))
      .map((target) => () => {
        const trigger = nextTrigger(target.metadata.annotations?.[TRIGGER_ANNOTATION], Date.now());
        const patch = mergePatch({ metadata: { annotations: { [TRIGGER_ANNOTATION]: trigger } } });
        return client.patch(resource, target, patch).catch(ignoreNotFound);
      }),
  );
}
