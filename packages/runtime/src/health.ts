import type { TextReply } from './http-server.ts';

/** Says what is wrong, or gives undefined if all is well. */
export type HealthCheck = () => string | undefined;

/** `/healthz` and `/readyz`, in the format of Kubernetes' own components. */
export class Health {
  readonly liveness = new Map<string, HealthCheck>([['health', () => undefined]]);
  readonly readiness = new Map<string, HealthCheck>([['check', () => undefined]]);

  answer({ pathname, searchParams }: URL): TextReply | undefined {
    const [, probe, only] = /^\/(healthz|readyz)(?:\/([^/]*))?$/.exec(pathname) ?? [];
    if (!probe) return undefined;
    const checks = probe === 'healthz' ? this.liveness : this.readiness;
    if (only && !checks.has(only)) return undefined;

    const excluded = searchParams.getAll('exclude');
    const results = [...checks]
      .filter(([name]) => !only || name === only)
      .toSorted(([a], [b]) => a.localeCompare(b))
      .map(([name, check]) => {
        if (excluded.includes(name)) return { line: `[+]${name} excluded: ok`, failed: false };
        const problem = check();
        return { line: problem ? `[-]${name} failed: ${problem}` : `[+]${name} ok`, failed: Boolean(problem) };
      });
    const failed = results.some((result) => result.failed);
    if (!failed && !searchParams.has('verbose')) return { status: 200, body: 'ok' };
    const lines = [...results.map(({ line }) => line), `${probe} check ${failed ? 'failed' : 'passed'}`];
    return { status: failed ? 500 : 200, body: `${lines.join('\n')}\n` };
  }
}
