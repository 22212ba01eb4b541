import { ROLLOUT_ANNOTATIONS } from '@yurt/apis';
import { acceptFailures, formatState, planRollout, storedState } from '@yurt/daemon-pod-updater';
import { annotationPath, DaemonSets, isInvalid, jsonPatch, sameSpecTests, type DaemonSet } from '@yurt/kube';
import { CliError } from '../errors.ts';
import { counted, print, printable, remark } from '../output.ts';
import type { Session } from '../session.ts';
import { blockersOf } from './caveats.ts';
import { requireManaged } from './mode.ts';
import { observeOnce, type Sighting } from './observe.ts';
import { whyFailed, whyShut } from './reasons.ts';
import { MAX_ROWS } from './render.ts';
import { haltOf } from './report.ts';
import { readDaemonSet } from './sources.ts';

const { paused: PAUSED, state: STATE } = ROLLOUT_ANNOTATIONS;
const MAX_ATTEMPTS = 5;

const pauseOf = ({ metadata }: DaemonSet): string | undefined => metadata.annotations?.[PAUSED]?.trim().toLowerCase();

export async function pauseRollout(session: Session, name: string): Promise<void> {
  const daemonSet = await readDaemonSet(session, name);
  requireManaged(daemonSet);
  if (pauseOf(daemonSet) === 'true') return print(`daemonset.apps/${name} is already paused`);
  // A pause is safe whatever has changed meanwhile, so it has no guard to fail.
  await session.client.patch(
    DaemonSets,
    daemonSet,
    jsonPatch([{ op: 'add', path: annotationPath(PAUSED), value: 'true' }]),
  );
  print(`daemonset.apps/${name} paused`);
}

export interface Resumption {
  readonly liftsPause: boolean;
  /** The new value of the manager's record, if a halt ends. */
  readonly state?: string;
  readonly accepted: readonly { readonly node: string; readonly reason: string }[];
  /** What will hold the rollout up even so. */
  readonly warnings: readonly string[];
}

export function planResumption(sighting: Sighting): Resumption {
  const { daemonSet } = sighting;
  const plan = planRollout(sighting);
  const liftsPause = (pauseOf(daemonSet) ?? 'false') !== 'false';
  const warnings = blockersOf(daemonSet).filter((blocker) => !blocker.startsWith(PAUSED));
  if (!haltOf(sighting, plan)) return { liftsPause, accepted: [], warnings };
  if (sighting.gaps?.leases) {
    throw new CliError(
      'the rollout is halted, and telling which nodes failed takes the right to list leases in kube-node-lease',
    );
  }

  // Opening waves and completing are the manager's to record.
  const stored = storedState(daemonSet);
  const before = stored?.began && stored.template === plan.state.template ? stored : plan.state;
  const state = formatState(acceptFailures({ ...before, halted: undefined }, plan.nodes));
  const accepted = plan.nodes
    .filter(({ failure, isAccepted }) => failure && !isAccepted)
    .map((node) => ({ node: node.node, reason: whyFailed(node, plan) }));

  const metadata = { ...daemonSet.metadata, annotations: { ...daemonSet.metadata.annotations, [STATE]: state } };
  const after = planRollout({ ...sighting, daemonSet: { ...daemonSet, metadata } });
  if (after.waves.wait?.kind === 'unproven') warnings.push(`wave 2 stays shut: ${whyShut(after)}`);
  return { liftsPause, state, accepted, warnings };
}

export async function resumeRollout(session: Session, name: string): Promise<void> {
  let daemonSet = await readDaemonSet(session, name);
  for (let attempt = 1; ; attempt++) {
    requireManaged(daemonSet);
    const resumption = planResumption(await observeOnce(session.client, daemonSet));
    try {
      await write(session, daemonSet, resumption);
      return announce(name, resumption);
    } catch (cause) {
      if (!isInvalid(cause)) throw cause;
      // A failed test is reported like an invalid object, with no detail.
      const { metadata: was } = daemonSet;
      daemonSet = await readDaemonSet(session, name);
      const { uid, generation, annotations } = daemonSet.metadata;
      if (uid !== was.uid || generation !== was.generation || attempt === MAX_ATTEMPTS) {
        throw new CliError(`daemonset "${name}" changed meanwhile, so nothing was resumed`, { cause });
      }
      if ([PAUSED, STATE].every((key) => annotations?.[key] === was.annotations?.[key])) throw cause;
    }
  }
}

async function write({ client }: Session, daemonSet: DaemonSet, { liftsPause, state }: Resumption): Promise<void> {
  if (!liftsPause && state === undefined) return;
  const { annotations } = daemonSet.metadata;
  // Null stands for a missing value.
  const patch = jsonPatch([
    ...sameSpecTests(daemonSet),
    { op: 'test', path: annotationPath(STATE), value: annotations?.[STATE] ?? null },
    ...(liftsPause ? [{ op: 'remove', path: annotationPath(PAUSED) } as const] : []),
    ...(state === undefined ? [] : [{ op: 'add', path: annotationPath(STATE), value: state } as const]),
  ]);
  await client.patch(DaemonSets, daemonSet, patch);
}

function announce(name: string, { liftsPause, accepted, warnings }: Resumption): void {
  const subject = `daemonset.apps/${name}`;
  if (accepted.length > 0) print(`${subject} resumed, accepting ${counted(accepted.length, 'failure')}:`);
  else print(liftsPause ? `${subject} resumed` : `${subject} is neither paused nor halted`);
  for (const { node, reason } of accepted.slice(0, MAX_ROWS)) print(printable(`  ${node}: ${reason}`));
  if (accepted.length > MAX_ROWS) print(`  ... and ${accepted.length - MAX_ROWS} more`);
  for (const warning of warnings) remark(`warning: ${printable(warning)}`);
}
