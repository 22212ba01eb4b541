import { createHash } from 'node:crypto';
import { ROLLOUT_ANNOTATIONS } from '@yurt/apis';
import { canonicalJson, isRecord, parseJson, toTime, type DaemonSet } from '@yurt/kube';
import { templateKey } from '@yurt/revisions';
import type { NodeVerdict } from '../survey.ts';

/** What no other object records of a rollout. It is stored on the DaemonSet, so its fields are a lasting format. */
export interface RolloutState {
  /** A digest of the template that it is about. Unlike a revision's hash, it survives the merging of revisions. */
  readonly template: string;
  /** Absent for a first install, which touches nothing. */
  readonly began?: string;
  /** How many waves are open. */
  readonly waves: number;
  /** Why it is halted. */
  readonly halted?: string;
  /** Failures up to this time are accepted. */
  readonly accepted?: string;
  readonly completed?: string;
  /** The digest of the last template that completed. */
  readonly lastCompleted?: string;
  readonly rollback?: boolean;
}

const MAX_LENGTH = 1024;

export function digestOf(template: object): string {
  return createHash('sha256').update(templateKey(template)).digest('hex').slice(0, 16);
}

export function formatState(state: RolloutState): string {
  return canonicalJson(state);
}

/** Undefined if it is missing or unreadable. Fields that a later release added are passed over. */
export function storedState({ metadata }: DaemonSet): RolloutState | undefined {
  const text = metadata.annotations?.[ROLLOUT_ANNOTATIONS.state] ?? '';
  const root = text.length > MAX_LENGTH ? undefined : parseJson(text);
  if (!isRecord(root)) return undefined;
  const { template, began, waves, halted, accepted, completed, lastCompleted, rollback } = root;
  const isValid =
    typeof template === 'string' &&
    Number.isInteger(waves) &&
    Number(waves) >= 1 &&
    [began, accepted, completed].every(
      (time) => time === undefined || (typeof time === 'string' && Date.parse(time)),
    ) &&
    [halted, lastCompleted].every((text) => text === undefined || typeof text === 'string') &&
    (rollback === undefined || typeof rollback === 'boolean');
  const state = { template, began, waves, halted, accepted, completed, lastCompleted, rollback };
  return isValid ? (state as RolloutState) : undefined;
}

/** The state of the present template's rollout: the stored one, or else that of a beginning. */
export function presentState(daemonSet: DaemonSet, nodes: readonly NodeVerdict[], now: number): RolloutState {
  const template = digestOf(daemonSet.spec?.template ?? {});
  const stored = storedState(daemonSet);
  if (stored && stored.template !== template) {
    return { template, began: toTime(now), waves: 1, lastCompleted: stored.lastCompleted };
  }
  if (stored?.began) return stored;
  if (!nodes.some(({ revision }) => revision === 'outdated')) return stored ?? { template, waves: 1 };

  // A rollout of unknown age: every current pod may be its work, and nothing is open or accepted.
  const began = nodes.reduce((earliest, { revision, pod }) => {
    const createdAt = revision === 'current' ? Date.parse(pod?.metadata.creationTimestamp ?? '') : NaN;
    return createdAt < earliest ? createdAt : earliest;
  }, now);
  return { template, began: toTime(began), waves: 1 };
}
