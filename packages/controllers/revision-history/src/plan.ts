import { controllerOf, hasExactNumbers, isTerminating, matchesSelector, type ControllerRevision } from '@yurt/kube';
import {
  DEFAULT_HISTORY_LIMIT,
  excessRevisions,
  historyOf,
  isPlaceholder,
  nextNumber,
  raisedNumber,
  TEMPLATE_GENERATION_LABEL,
  templateGenerationOf,
  type History,
} from '@yurt/revisions';
import { isInUse, namesOf, planMerge, planYield } from './merge.ts';
import { CREATION_REFUSED, NOT_RECORDED, warn, type Situation, type Step } from './steps.ts';
import { findTwins } from './twins.ts';

/** The next steps for one DaemonSet. They are independent of each other; what depends on them is in a later plan. */
export function planHistory(situation: Situation): Step[] {
  const { daemonSet, revisions, pods } = situation;
  if (isTerminating(daemonSet)) return [];
  const feasible = (steps: readonly Step[]): Step[] => steps.filter((step) => isFeasible(step, situation));

  // An ownerless revision may be the very one that the other steps would find missing.
  const adoptions = feasible(planAdoptions(situation));
  if (adoptions.length > 0) return adoptions;

  const history = historyOf(daemonSet, revisions);
  const lasting = history.owned.filter((revision) => !isTerminating(revision));
  const old = lasting.filter((revision) => !history.matching.includes(revision));
  const isAlone = isLedByPlaceholder(history.owned);
  const letKubernetesGoFirst = (step: Step): Step => (isAlone ? step : { ...step, after: step.kind });

  const twins = findTwins(daemonSet, lasting);
  const contested = isAlone ? [] : twins.filter(({ identical }) => identical.length > 0);
  const warnings = feasible(contested.map(({ identical }) => warnOfIdentical(identical)));
  // Any write to a revision or a pod would wake Kubernetes, and it would then mark outdated pods as current.
  if (contested.some(({ survivor }) => history.matching.includes(survivor))) return warnings;

  const labels = planLabels(history, situation);
  const numbering = planNumbering(history, old, situation);
  const yields = twins.flatMap((group) => planYield(group, situation));
  const merges = feasible(
    twins.flatMap((group) => (contested.includes(group) ? [] : planMerge(group, history, situation))),
  );
  const limit = daemonSet.spec?.revisionHistoryLimit ?? DEFAULT_HISTORY_LIMIT;
  const pruning = excessRevisions(old, limit, (revision) => isInUse(revision, pods))
    .filter((revision) => !contested.some(({ identical }) => identical.includes(revision)))
    .map((revision): Step => ({ kind: 'delete', revision }));

  // One stage at a time, so that nothing is pruned while the present template is unrecorded or twins swell the count.
  const steps = [...warnings, ...labels];
  if (yields.length > 0) return [...steps, ...yields];
  if (numbering.length > 0) return [...steps, ...feasible(numbering).map(letKubernetesGoFirst)];
  return [...steps, ...(merges.length > 0 ? merges : pruning.map(letKubernetesGoFirst))];
}

function planAdoptions({ daemonSet, revisions }: Situation): Step[] {
  return revisions
    .filter((revision) => !controllerOf(revision) && !isTerminating(revision))
    .filter(({ metadata }) => matchesSelector(daemonSet.spec?.selector, metadata.labels))
    .map((revision) => ({ kind: 'adopt', revision }));
}

function planNumbering({ current, owned }: History, old: readonly ControllerRevision[], situation: Situation): Step[] {
  const number = current ? raisedNumber(current, old) : nextNumber(owned);
  if (number === undefined || (current && situation.unpatchable.has(current.metadata.uid))) return [];
  if (!hasExactNumbers([number, situation.daemonSet.spec?.template])) {
    const cause = hasExactNumbers(number) ? 'it holds an integer' : 'a revision has a number';
    return [warn(NOT_RECORDED, `Cannot record the template exactly: ${cause} of 2^53 or more`)];
  }
  return [current ? { kind: 'renumber', revision: current, number } : { kind: 'create', number }];
}

function planLabels({ version }: History, { daemonSet, pods }: Situation): Step[] {
  const generation = templateGenerationOf(daemonSet);
  if (!version || generation === undefined || !hasExactNumbers(daemonSet.spec?.template)) return [];
  const bare = pods
    .list(undefined)
    .filter(({ metadata }) => metadata.labels?.[TEMPLATE_GENERATION_LABEL] === generation);
  return bare.length > 0 ? [{ kind: 'label', pods: bare, hash: version }] : [];
}

/** A running controller manager keeps its own revision on top, so a placeholder there says that none runs. */
function isLedByPlaceholder(owned: readonly ControllerRevision[]): boolean {
  const highest = nextNumber(owned) - 1;
  const leaders = owned.filter(({ revision }) => revision === highest);
  return leaders.length > 0 && leaders.every(isPlaceholder);
}

function warnOfIdentical(revisions: readonly ControllerRevision[]): Step {
  const risk = 'Kubernetes may merge them and mark outdated pods as current. Delete those whose hash no pod carries';
  return warn('IdenticalRevisions', `Revisions ${namesOf(revisions)} hold identical data. ${risk}`);
}

/** Leaves out what has been tried and would only fail, or be undone, again. */
function isFeasible(step: Step, { taken, unpatchable }: Situation): boolean {
  if (step.once && taken.has(step.once)) return false;
  if (step.kind === 'create') return !taken.has(CREATION_REFUSED);
  if (step.kind === 'renumber' && !hasExactNumbers(step.number)) return false;
  return !((step.kind === 'adopt' || step.kind === 'renumber') && unpatchable.has(step.revision.metadata.uid));
}
