import {
  canonicalJson,
  ControllerRevisions,
  ifUnchanged,
  ignoreNotFound,
  isInvalid,
  mergePatch,
  type ControllerRevision,
  type PatchBody,
} from '@yurt/kube';
import { byAge, nextNumber } from '@yurt/revisions';
import { attemptAll, TerminalError } from '@yurt/runtime';
import { SET_LABEL } from './names.ts';
import { belongsTo, claimOn, correctedOwners } from './ownership.ts';
import { confirmSet, correctOwners, warn, type Pass } from './pass.ts';
import {
  collisionCountsFrom,
  CONTENT_ANNOTATION,
  contentDigestOf,
  draftRevision,
  expiredRevisions,
  MAX_COLLISIONS,
  recordsSpecOf,
  revisionNameOf,
  settledNameOf,
} from './revisions.ts';

export const REVISION_FAILED = 'FailedRevisionProvision';

export interface Settled {
  /** Of the current revision. */
  readonly name: string;
  /** The names of all revisions that record the present spec. */
  readonly upToDate: ReadonlySet<string>;
  readonly history: readonly ControllerRevision[];
}

/** Makes sure that a revision records the present spec, and that it is the last in the history. */
export async function settleRevision(pass: Pass, cached: readonly ControllerRevision[]): Promise<Settled> {
  const { set, client, memory } = pass;
  const settledName = settledNameOf(set);
  const survey = (revisions: readonly ControllerRevision[]) => {
    const history = revisions.filter((revision) => belongsTo(set, revision)).sort(byAge);
    const matching = history.filter((revision) => memory.recordsSpecOf(set, revision));
    const upToDate = new Set(matching.map(({ metadata }) => metadata.name));
    // A twin of the same content cannot stand in for it: the workloads that name the lost one would restart.
    const isLost = settledName !== undefined && !history.some(({ metadata }) => metadata.name === settledName);
    return { history, upToDate, current: isLost ? undefined : matching.at(-1) };
  };

  const seen = survey(cached);
  if (seen.current && (seen.current === seen.history.at(-1) || seen.current.metadata.uid === memory.unpatchable)) {
    return { ...seen, name: seen.current.metadata.name };
  }

  // The cache may lack our last revision, whose number would then be given twice.
  await confirmSet(pass);
  const { name, namespace } = set.metadata;
  const { history, upToDate, current } = survey(
    await client.list(ControllerRevisions, { namespace, labelSelector: `${SET_LABEL}=${name}` }),
  );
  if (current) {
    if (current !== history.at(-1)) await amend(pass, current, { revision: nextNumber(history) });
    return { history, upToDate, name: current.metadata.name };
  }
  const provided = settledName ? await restore(pass, settledName, history) : await record(pass, history);
  return { name: provided, history, upToDate: upToDate.add(provided) };
}

/** The status says which revision stands for this spec. Keeping its name keeps the pods running. */
async function restore(pass: Pass, name: string, history: readonly ControllerRevision[]): Promise<string> {
  const holder = await findOrCreate(pass, name, history);
  if (belongsTo(pass.set, holder) && !recordsSpecOf(pass.set, holder)) {
    await amend(pass, holder, { metadata: { annotations: { [CONTENT_ANNOTATION]: contentDigestOf(pass.set) } } });
  }
  return name;
}

async function record(pass: Pass, history: readonly ControllerRevision[]): Promise<string> {
  for (const collisionCount of collisionCountsFrom(pass.set.status?.collisionCount)) {
    const name = revisionNameOf(pass.set, collisionCount);
    if (recordsSpecOf(pass.set, await findOrCreate(pass, name, history))) return name;
  }
  throw new TerminalError(`${MAX_COLLISIONS} revision names in a row are taken`);
}

async function findOrCreate(
  { set, client, log }: Pass,
  name: string,
  history: readonly ControllerRevision[],
): Promise<ControllerRevision> {
  const draft = draftRevision(set, name, history);
  const holder = await client.find(ControllerRevisions, draft);
  if (holder) return holder;
  const created = await client.create(ControllerRevisions, draft, { serialize: canonicalJson });
  log.info({ revision: name, number: draft.revision }, 'created a revision');
  return created;
}

/** By merge patch, since a PUT encodes `data` anew and the server refuses any change to its bytes. */
async function amend(pass: Pass, revision: ControllerRevision, body: PatchBody): Promise<void> {
  const { name, uid } = revision.metadata;
  if (pass.memory.unpatchable === uid) return;
  try {
    await pass.client.patch(ControllerRevisions, revision, mergePatch(ifUnchanged(revision, body)));
  } catch (error) {
    if (!isInvalid(error)) throw error;
    // The workloads need only its name, so the pass goes on.
    pass.memory.unpatchable = uid;
    warn(pass, REVISION_FAILED, unpatchable(name));
  }
}

/** The server's own message quotes the whole template, with whatever its environment holds. */
function unpatchable(name: string): string {
  return `Revision ${name} cannot be changed, as happens when its data was not stored as canonical JSON`;
}

export async function claimRevisions(pass: Pass, cached: readonly ControllerRevision[]): Promise<void> {
  const disputed = cached.filter((revision) => correctedOwners(pass.set, revision));
  if (disputed.length === 0) return;
  await confirmSet(pass);
  await attemptAll(
    disputed.map((revision) => async () => {
      await correctOwners(pass, ControllerRevisions, revision).catch((error: unknown) => {
        throw isInvalid(error) ? new TerminalError(unpatchable(revision.metadata.name)) : error;
      });
    }),
  );
}

/** A matching revision that a workload names stays: without it, that workload would count as outdated. */
export async function trimHistory(pass: Pass, settled: Settled, inUse: ReadonlySet<string>): Promise<void> {
  const { set, client, log } = pass;
  const owned = settled.history.filter((revision) => claimOn(set, revision) === 'owned');
  const expired = expiredRevisions(set, owned, settled.name, (name) => settled.upToDate.has(name) && inUse.has(name));
  if (expired.length === 0) return;
  await confirmSet(pass);
  await attemptAll(
    expired.map((revision) => async () => {
      const { name, uid, resourceVersion } = revision.metadata;
      await client
        .delete(ControllerRevisions, revision, { preconditions: { uid, resourceVersion } })
        .then(() => log.info({ revision: name }, 'deleted a revision'), ignoreNotFound);
    }),
  );
}
