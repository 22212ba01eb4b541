import { ROLLOUT_ANNOTATIONS } from '@yurt/apis';
import { DaemonSets, type DaemonSet } from '@yurt/kube';
import type { Context } from '@yurt/runtime';
import type { News } from './news.ts';
import { problemsOf, quote, type Problem } from './problems.ts';
import type { NodeStanding } from './rules/standing.ts';

/** Warns of each malformed annotation once, for as long as it stays as it is. */
export class ProblemReporter {
  #reported = new Set<string>();

  get isSilent(): boolean {
    return this.#reported.size === 0;
  }

  report(daemonSet: DaemonSet, nodes: readonly NodeStanding[], { events, log }: Context<unknown>): void {
    const problems = [...problemsOf(daemonSet), ...windowProblems(nodes)];
    for (const { reason, message } of problems) {
      if (this.#reported.has(message)) continue;
      log.warn({ problem: message }, 'an annotation needs attention');
      if (reason) events.warning(DaemonSets, daemonSet, reason, message);
    }
    this.#reported = new Set(problems.map(({ message }) => message));
  }
}

export function announce(daemonSet: DaemonSet, news: readonly News[], { events, log }: Context<unknown>): void {
  for (const { type, reason, message } of news) {
    log[type === 'warning' ? 'warn' : 'info']({ reason, detail: message }, 'the rollout has changed course');
    events[type](DaemonSets, daemonSet, reason, message);
  }
}

/** One for each object whose window is malformed, however many nodes it governs. */
function windowProblems(nodes: readonly NodeStanding[]): Iterable<Problem> {
  const bySource = new Map<string, Problem>();
  for (const { window } of nodes) {
    if (window?.mistake === undefined || bySource.has(window.source)) continue;
    const quoted = quote(ROLLOUT_ANNOTATIONS.window, window.text);
    bySource.set(window.source, {
      reason: 'InvalidRolloutPolicy',
      message: `${quoted} on ${window.source}, so no node that it governs is updated: ${window.mistake}`,
    });
  }
  return bySource.values();
}
