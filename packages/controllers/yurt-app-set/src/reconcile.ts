import { isDeepStrictEqual } from 'node:util';
import { NodePools, YurtAppSets } from '@yurt/apis';
import {
  ControllerRevisions,
  hasExactNumbers,
  ifUnchanged,
  isAlreadyExists,
  isConflict,
  mergePatch,
  messageOf,
} from '@yurt/kube';
import { MalformedError } from '@yurt/normal-form';
import { attemptAll, failuresOf, StaleCacheError, TerminalError, type Requeue } from '@yurt/runtime';
import { Dispatcher } from './dispatch.ts';
import { claimRevisions, REVISION_FAILED, settleRevision, trimHistory } from './history.ts';
import { warn, type Pass } from './pass.ts';
import { planPass } from './plan.ts';
import { kindOf, selectPools, specProblem } from './render/index.ts';
import { listed, NO_POOLS, planStatus, type Findings } from './status.ts';
import { relatedTo } from './triggers.ts';
import { revisionOf, WORKLOAD_SOURCES } from './workloads.ts';

/** Pools that a neighbour's failure held back do not wait out that neighbour's back-off. */
const UNTRIED_MS = 200;

export async function reconcileSet(pass: Pass): Promise<Requeue | void> {
  const { set, cache, log, memory } = pass;
  const problem = specProblem(set);
  const kind = kindOf(set);
  if (problem) refuse(pass, 'InvalidSpec', `${problem.field}: ${problem.message}`);
  if (!kind) refuse(pass, 'InvalidSpec', 'spec.workload must have exactly one template');
  if (!hasExactNumbers(set.spec)) refuse(pass, REVISION_FAILED, 'spec.workload holds an integer of 2^53 or more');

  const revisions = relatedTo(set, ControllerRevisions, cache);
  const revision = await settleRevision(pass, revisions).catch((error: unknown) => revisionFailed(pass, error));

  const { resource, view } = WORKLOAD_SOURCES[kind];
  const pools = selectPools(set, cache.of(NodePools).values());
  const situation = { set, pools, workloads: relatedTo(set, view, cache), upToDate: revision.upToDate };
  const plan = planPass(situation);
  if (pools.length === 0) warn(pass, NO_POOLS.reason, NO_POOLS.message);
  reportCrowded(pass, plan.crowded);

  const dispatcher = new Dispatcher(pass, situation, resource, revision.name);
  const { errors, hasUntried, expiresInMs } = await dispatcher.dispatch(plan);
  await attemptAll([
    async () => {
      const findings = { ...situation, plan, revision: revision.name, outcomes: memory.outcomes };
      if (await writeStatus(pass, findings)) memory.outcomes = {};
    },
    () => claimRevisions(pass, revisions),
  ]);

  if (errors.length > 0) {
    const failures = errors.flatMap(failuresOf);
    const err = new AggregateError(failures, `${failures.length} failed, the first: ${messageOf(failures[0])}`);
    // Being neither retried nor asked for again, a terminal error would leave nothing to end the wait for the cache.
    const isTerminal = failures.every((failure) => failure instanceof TerminalError);
    const afterMs = hasUntried ? UNTRIED_MS : isTerminal ? expiresInMs : undefined;
    if (afterMs === undefined) throw err;
    log.error({ err }, 'cannot reconcile some pools; going on with the others');
    return { afterMs };
  }
  await trimHistory(pass, revision, new Set(plan.owned.map(revisionOf)));
  return expiresInMs === undefined ? undefined : { afterMs: expiresInMs };
}

function refuse(pass: Pass, reason: string, problem: string): never {
  warn(pass, reason, `${problem}. The workloads are left as they are`);
  throw new TerminalError(problem);
}

function revisionFailed(pass: Pass, error: unknown): never {
  if (error instanceof MalformedError) refuse(pass, REVISION_FAILED, `spec.workload is malformed: ${error.message}`);
  const isRoutine = error instanceof StaleCacheError || isConflict(error) || isAlreadyExists(error);
  if (!isRoutine && !pass.signal.aborted) warn(pass, REVISION_FAILED, messageOf(error));
  throw error;
}

function reportCrowded(pass: Pass, pools: readonly string[]): void {
  const names = listed(pools);
  if (names && names !== pass.memory.crowded) {
    warn(pass, 'DuplicateWorkloads', `Several workloads run in: ${names}. All are kept; delete those you do not need`);
  }
  pass.memory.crowded = names;
}

/** False if the set has changed meanwhile, which brings another pass. */
async function writeStatus({ set, client, memory }: Pass, findings: Findings): Promise<boolean> {
  const now = Date.now();
  // The cache may lack our last write, whose arrival brings no pass.
  const isCaughtUp = !memory.status || isDeepStrictEqual(memory.status, set.status);
  if (isCaughtUp && isDeepStrictEqual(planStatus(findings, set.status, now), set.status)) return true;

  const live = await client.find(YurtAppSets, set);
  if (live?.metadata.uid !== set.metadata.uid || live.metadata.generation !== set.metadata.generation) return false;
  const status = planStatus(findings, live.status, now);
  memory.status = status;
  if (!isDeepStrictEqual(status, live.status)) {
    await client.patch(YurtAppSets, live, mergePatch(ifUnchanged(live, { status })), { subresource: 'status' });
  }
  return true;
}
