import { daemonSetUidOf, type CachedPod } from '@yurt/apis';
import {
  canonicalJson,
  ControllerRevisions,
  DaemonSets,
  ifUnchanged,
  ignoreNotFound,
  isAlreadyExists,
  isInvalid,
  mergePatch,
  messageOf,
  Pods,
  type ControllerRevision,
  type DaemonSet,
  type PatchBody,
} from '@yurt/kube';
import { hashOf, historyOf, REVISION_HASH_LABEL } from '@yurt/revisions';
import { attemptAll, StaleCacheError, type Context } from '@yurt/runtime';
import type { Memory } from './memory.ts';
import { placeholderFor, referenceTo } from './placeholder.ts';
import { CREATION_REFUSED, DUPLICATE_OF_ANNOTATION, NOT_RECORDED, type Step } from './steps.ts';

const MAX_COLLISIONS = 16;
/** So that one large DaemonSet does not hold a worker for minutes. */
const MAX_PODS_PER_PASS = 200;

/** Carries out the steps of one pass. */
export class Writer {
  readonly #daemonSet: DaemonSet;
  readonly #memory: Memory;
  readonly #context: Context<unknown>;

  constructor(daemonSet: DaemonSet, memory: Memory, context: Context<unknown>) {
    this.#daemonSet = daemonSet;
    this.#memory = memory;
    this.#context = context;
  }

  async take(step: Step): Promise<void> {
    if (step.survivor) await this.#confirm(step.survivor);
    await this.#perform(step);
    if (step.once) this.#memory.taken.add(step.once);
  }

  async #perform(step: Step): Promise<void> {
    switch (step.kind) {
      case 'warn':
        return this.#warn(step.reason, step.message);
      case 'create':
        return this.#create(step.number);
      case 'adopt': {
        const owner = referenceTo(this.#daemonSet);
        const others = step.revision.metadata.ownerReferences?.filter(({ uid }) => uid !== owner.uid) ?? [];
        return this.#patch(step.kind, step.revision, { metadata: { ownerReferences: [...others, owner] } });
      }
      case 'renumber':
        return this.#patch(step.kind, step.revision, { revision: step.number });
      case 'annotate': {
        const annotations = { [DUPLICATE_OF_ANNOTATION]: step.duplicateOf };
        return this.#patch(step.kind, step.revision, { metadata: { annotations } });
      }
      case 'label':
        return this.#label(step.pods.slice(0, MAX_PODS_PER_PASS), step.hash);
      case 'delete':
        return this.#delete(step.revision, step.survivor);
    }
  }

  async #confirm(revision: ControllerRevision): Promise<void> {
    const live = await this.#context.client.find(ControllerRevisions, revision);
    if (live?.metadata.resourceVersion !== revision.metadata.resourceVersion) {
      throw new StaleCacheError([ControllerRevisions.plural]);
    }
  }

  async #create(number: number): Promise<void> {
    const { client, log } = this.#context;
    const matches = (revision: ControllerRevision): boolean => !!historyOf(this.#daemonSet, [revision]).current;
    for (let collisions = 0; collisions < MAX_COLLISIONS; collisions++) {
      const draft = placeholderFor(this.#daemonSet, number, collisions);
      try {
        const created = await client.create(ControllerRevisions, draft, { serialize: canonicalJson });
        log.info({ revision: created.metadata.name, number }, 'created a revision');
        // Otherwise every pass would make another.
        if (!matches(created)) this.#giveUpCreating(`as stored, ${created.metadata.name} does not match the DaemonSet`);
        return;
      } catch (error) {
        if (isInvalid(error)) return this.#giveUpCreating(messageOf(error));
        if (!isAlreadyExists(error)) throw error;
      }
      const holder = await client.find(ControllerRevisions, draft);
      if (!holder) throw new StaleCacheError([ControllerRevisions.plural]);
      if (matches(holder)) return;
    }
    this.#giveUpCreating(`${MAX_COLLISIONS} names in a row are taken`);
  }

  #giveUpCreating(cause: string): void {
    this.#memory.taken.add(CREATION_REFUSED);
    this.#warn(NOT_RECORDED, `Cannot record the template: ${cause}`);
  }

  /** Always a merge patch: other writes encode `data` anew, and the server refuses any change to its bytes. */
  async #patch(change: string, revision: ControllerRevision, body: PatchBody): Promise<void> {
    const { client, log } = this.#context;
    const { name, uid } = revision.metadata;
    try {
      await client.patch(ControllerRevisions, revision, mergePatch(ifUnchanged(revision, body)));
      log.info({ revision: name, change }, 'changed a revision');
    } catch (error) {
      if (!isInvalid(error)) return ignoreNotFound(error);
      this.#memory.unpatchable.add(uid);
      // The server's own message quotes the whole template, with whatever its environment holds.
      const cause = 'the API server finds it invalid, as it does when the data was not stored as canonical JSON';
      this.#warn('UnpatchableRevision', `Cannot ${change} revision ${name}: ${cause}`);
    }
  }

  async #label(pods: readonly CachedPod[], hash: string): Promise<void> {
    const { client, log } = this.#context;
    const body = { metadata: { labels: { [REVISION_HASH_LABEL]: hash } } };
    await attemptAll(
      pods.map((pod) => () => client.patch(Pods, pod, mergePatch(ifUnchanged(pod, body))).catch(ignoreNotFound)),
    );
    log.info({ pods: pods.length, hash }, 'labelled pods');
  }

  async #delete(revision: ControllerRevision, survivor?: ControllerRevision): Promise<void> {
    const { client, log } = this.#context;
    const { name, uid, resourceVersion } = revision.metadata;
    const hash = hashOf(revision);
    if (hash && hash !== (survivor && hashOf(survivor))) await this.#confirmUnused(hash);
    await client
      .delete(ControllerRevisions, revision, { preconditions: { uid, resourceVersion } })
      .catch(ignoreNotFound);
    log.info({ revision: name, duplicateOf: survivor?.metadata.name }, 'deleted a revision');
  }

  /** The cache may have yet to show a pod, and no precondition on the revision covers that. */
  async #confirmUnused(hash: string): Promise<void> {
    const { namespace, uid } = this.#daemonSet.metadata;
    const scope = { namespace, labelSelector: `${REVISION_HASH_LABEL}=${hash}` };
    for await (const { items } of this.#context.client.listPages(Pods, scope)) {
      if (items.some((pod) => daemonSetUidOf(pod) === uid)) throw new StaleCacheError([Pods.plural]);
    }
  }

  #warn(reason: string, message: string): void {
    this.#context.log.warn({ problem: message }, 'the revision history needs attention');
    this.#context.events.warning(DaemonSets, this.#daemonSet, reason, message);
  }
}
