import { defineView, Informer, type InformerStatus } from '@yurt/informer';
import { compareNames, isExpired, keyOf, Pods, type KubeClient } from '@yurt/kube';
import type { Logger } from '@yurt/runtime';
import { toListedPod, type ListedPod, type PodSummary } from './listed-pod.ts';

export interface NodePodsOptions {
  readonly node: string;
  readonly client: KubeClient;
  readonly log: Logger;
  /** Served until the API server has given a list. */
  readonly saved?: readonly ListedPod[];
  readonly onChange: () => void;
  readonly onTrouble: () => void;
}

/** After this long, a static pod that the kubelet has not replaced is offered its update again. */
const REPLACEMENT_PATIENCE_MS = 300_000;
const OPENING = Buffer.from('{"kind":"PodList","apiVersion":"v1","metadata":{},"items":[');
const COMMA = Buffer.from(',');
const CLOSING = Buffer.from(']}');

/** The last known pods of this node. Only an answer from the API server ever takes one away. */
export class NodePods {
  readonly #options: NodePodsOptions;
  readonly #informer: Informer<ListedPod>;
  readonly #updateStartedAt = new Map<string, number>();
  #pods?: Map<string, ListedPod>;
  #isInTrouble = false;

  constructor({ saved, ...options }: NodePodsOptions) {
    this.#options = options;
    this.#pods = saved && byKey(saved);
    const view = defineView(Pods, { fieldSelector: `spec.nodeName=${options.node}`, subset: toListedPod });
    this.#informer = new Informer(options.client, view, {
      pageSize: 25,
      maxBackoffMs: 4_000,
      observer: {
        listed: () => this.#adopt(),
        failed: (_, err) => this.#report(err),
        stateChanged: (informer) => this.#noteState(informer),
      },
    });
    this.#informer.onChange((before, after) => this.#apply(before, after));
  }

  /** False until there is a list, saved or live. */
  get isKnown(): boolean {
    return this.#pods !== undefined;
  }

  get isCurrent(): boolean {
    return this.#informer.state === 'fresh';
  }

  run(signal: AbortSignal): Promise<void> {
    return this.#informer.run(signal);
  }

  /** A `PodList` as JSON, in parts: joining them would cost a copy of every pod for each reader. */
  podList(): Buffer[] {
    return [OPENING, ...this.#sorted().flatMap(({ json }, index) => (index === 0 ? [json] : [COMMA, json])), CLOSING];
  }

  summaries(): PodSummary[] {
    return this.#sorted().map(({ metadata, summary }) => {
      const sinceMs = performance.now() - (this.#updateStartedAt.get(metadata.uid) ?? -Infinity);
      const isUpdating = sinceMs < REPLACEMENT_PATIENCE_MS && summary.state === 'available';
      return isUpdating ? { ...summary, state: 'updating' } : summary;
    });
  }

  /** Nothing on a static pod shows that its manifest has been replaced, so that is remembered here. */
  markUpdating(uid: string): void {
    const now = performance.now();
    for (const [old, at] of this.#updateStartedAt) {
      if (now - at > REPLACEMENT_PATIENCE_MS) this.#updateStartedAt.delete(old);
    }
    this.#updateStartedAt.set(uid, now);
  }

  #sorted(): ListedPod[] {
    return [...(this.#pods ?? [])].toSorted(([a], [b]) => compareNames(a, b)).map(([, pod]) => pod);
  }

  #adopt(): void {
    const before = this.#pods;
    const listed = byKey(this.#informer.store.values());
    const isSame = ([key, { json }]: [string, ListedPod]): boolean => before?.get(key)?.json.equals(json) === true;
    this.#pods = listed;
    if (before?.size !== listed.size || ![...listed].every(isSame)) this.#changed();
  }

  #apply(before?: ListedPod, after?: ListedPod): void {
    // A 404, as from a proxy that has lost its server, empties the informer's store. That says nothing of the pods.
    if (this.#informer.state === 'syncing' || this.#informer.state === 'absent') return;
    if (after) this.#pods?.set(keyOf(after), after);
    else if (before) this.#pods?.delete(keyOf(before));
    this.#changed();
  }

  #changed(): void {
    // A list changes many pods in one step, and only its outcome is worth saving.
    queueMicrotask(this.#options.onChange);
  }

  #noteState({ state, size, lastError }: InformerStatus): void {
    if (state === 'absent') this.#report(lastError);
    if (state !== 'fresh') return;
    this.#isInTrouble = false;
    this.#options.log.info({ pods: size }, 'the pod list is current');
  }

  #report(err: unknown): void {
    if (isExpired(err)) return;
    this.#options.log[this.#isInTrouble ? 'debug' : 'warn']({ err }, "cannot follow this node's pods; trying again");
    this.#isInTrouble = true;
    this.#options.onTrouble();
  }
}

function byKey(pods: Iterable<ListedPod>): Map<string, ListedPod> {
  return new Map([...pods].map((pod) => [keyOf(pod), pod]));
}
