import {
  ApiError,
  ConfigMaps,
  ignoreNotFound,
  isConflict,
  keyOf,
  messageOf,
  Pods,
  ref,
  TransportError,
  type KubeClient,
  type ObjectRef,
  type Pod,
} from '@yurt/kube';
import { judgePull, judgeUpdate } from '@yurt/ota';
import type { Logger } from '@yurt/runtime';
import type { CloudLink } from './cloud-link.ts';
import { staticSetOf } from './listed-pod.ts';
import type { Manifests } from './manifests.ts';
import type { NodePods } from './node-pods.ts';
import { plain, success, type Reply } from './reply.ts';

export interface UpdaterOptions {
  readonly node: string;
  readonly client: KubeClient;
  readonly readTimeoutMs: number;
  readonly link: CloudLink;
  readonly manifests: Manifests;
  readonly pods: NodePods;
  readonly log: Logger;
}

/** Ends a request. The message is the exact text that YurtHub's clients expect, and the cause goes to the log. */
class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string, cause?: unknown) {
    super(message, { cause });
    this.status = status;
  }
}

const OFFLINE = 'OTA upgrade is not allowed when node is disconnected to cloud';
const PRE_CHECK_FAILED = 'Static pod pre-check failed';
const APPLY_FAILED = 'Apply update failed';
const MAX_PATCH_ATTEMPTS = 3;

/** Carries out an owner's requests, each on a live read of the pod. Nothing is kept for later. */
export class Updater {
  readonly #options: UpdaterOptions;

  constructor(options: UpdaterOptions) {
    this.#options = options;
  }

  update(target: ObjectRef): Promise<Reply> {
    return this.#answer('update', target, async () => {
      const pod = await this.#readPod(target);
      const verdict = judgeUpdate(pod, this.#options.node);
      if (verdict.kind === 'refused') throw new Refusal(verdict.status, verdict.message);
      await (verdict.kind === 'static-pod' ? this.#replaceManifest(pod) : this.#delete(pod));
      return `Start updating pod ${keyOf(pod)}`;
    });
  }

  pull(target: ObjectRef): Promise<Reply> {
    const { client, node } = this.#options;
    return this.#answer('imagepull', target, async () => {
      for (let attempt = 1; ; attempt++) {
        const pod = await this.#readPod(target);
        const verdict = judgePull(pod, node, Date.now());
        if (verdict.kind === 'refused') throw new Refusal(verdict.status, verdict.message);
        try {
          if (verdict.patch) await client.patch(Pods, pod, verdict.patch, { subresource: 'status' });
          return `Image pre-pull requested for pod ${keyOf(pod)}`;
        } catch (error) {
          if (isConflict(error) && attempt < MAX_PATCH_ATTEMPTS) continue;
          throw new Refusal(500, 'Patch pod status for imagepull failed', error);
        }
      }
    });
  }

  async #answer(action: string, target: ObjectRef, work: () => Promise<string>): Promise<Reply> {
    const log = this.#options.log.child({ action, pod: keyOf(target) });
    try {
      const message = await work();
      log.info('request accepted');
      return success(message);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { status, message, cause } = error;
      log[status === 500 ? 'error' : 'info']({ status, answer: message, err: cause }, 'request refused');
      return plain(status, message);
    }
  }

  #readPod(target: ObjectRef): Promise<Pod> {
    return this.#read(
      (client) => client.get(Pods, target),
      (error) => `Get pod failed, ${(error instanceof ApiError && error.detail) || messageOf(error)}`,
    );
  }

  /** A read doubles as a heartbeat, so no write is ever sent down a link that has only just died unnoticed. */
  async #read<T>(request: (client: KubeClient) => Promise<T>, describe: (error: unknown) => string): Promise<T> {
    const { client, link, readTimeoutMs } = this.#options;
    if (!(await link.isOnline())) throw new Refusal(503, OFFLINE);
    try {
      return await request(client.with({ timeoutMs: readTimeoutMs }));
    } catch (error) {
      if (!(error instanceof TransportError)) throw new Refusal(500, describe(error), error);
      link.markLost(error);
      throw new Refusal(503, OFFLINE, error);
    }
  }

  async #delete(pod: Pod): Promise<void> {
    try {
      const preconditions = { uid: pod.metadata.uid };
      await this.#options.client.delete(Pods, pod, { preconditions }).catch(ignoreNotFound);
    } catch (error) {
      throw new Refusal(500, APPLY_FAILED, error);
    }
  }

  async #replaceManifest(pod: Pod): Promise<void> {
    const { manifests, pods } = this.#options;
    const set = staticSetOf(pod);
    if (!set) throw new Refusal(500, PRE_CHECK_FAILED, "the pod's name does not end in the node's");
    const source = ref(`yurt-static-set-${set}`, pod.metadata.namespace);
    const configMap = await this.#read(
      (client) => client.find(ConfigMaps, source),
      () => PRE_CHECK_FAILED,
    );
    if (!configMap) throw new Refusal(403, 'Configmap for static pod does not exist');

    const [[name, content] = ['', ''], ...others] = Object.entries(configMap.data ?? {});
    if (!content.trim() || others.length > 0) {
      throw new Refusal(500, APPLY_FAILED, `ConfigMap ${keyOf(source)} must have one key, which is not empty`);
    }
    await manifests.replace(name, content).catch((error: unknown) => {
      throw new Refusal(500, APPLY_FAILED, error);
    });
    pods.markUpdating(pod.metadata.uid);
  }
}
