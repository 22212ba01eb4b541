import { pause } from '@yurt/kube';
import { describeTrend, leaks, trends, type Usage } from './flatness.ts';
import type { Replica } from './replica.ts';

const SAMPLE_PERIOD_MS = 5000;

export interface SoakResult {
  readonly notes: string[];
  readonly violations: string[];
  readonly samples: readonly Usage[];
}

/** Samples one replica until the signal aborts. */
export async function watchUsage(replica: Replica, name: string, signal: AbortSignal): Promise<SoakResult> {
  const samples: Usage[] = [];
  while (!signal.aborted) {
    // A replica that is starting has no metrics yet. Too few samples fail the run.
    const usage = await replica.usage().catch(() => undefined);
    if (usage) samples.push(usage);
    await pause(SAMPLE_PERIOD_MS, signal);
  }
  const levels = trends(samples).map(describeTrend).join(', ');
  // The opening handover is the only orderly exit.
  const exits = await Promise.all(replica.lives.slice(0, -1).map(({ child }) => child.exited));
  const died = exits.some(({ code }) => code !== 0) || !replica.process.child.isRunning;
  return {
    samples,
    notes: [`${name} (${replica.isLeading ? 'leader' : 'standby'}, ${samples.length} samples): ${levels}`],
    violations: [...(died ? ['did not live throughout'] : []), ...leaks(samples)].map((it) => `soak: ${name} ${it}`),
  };
}
