import { parseArgs } from 'node:util';
import { parseDuration } from '@yurt/kube';
import { PLANTS } from './plants.ts';

export const USAGE = `Usage: hack/chaos [OPTION...]

Runs three replicas of the built manager through rollouts, outages and faults, and checks what they did.

  --seed N         The schedule to run (default 1)
  --seeds A-B      Each of these schedules, on a cluster of its own
  --jobs N         How many at once (default 1)
  --duration TIME  How long faults go on (default 40s)
  --soak TIME      Instead of --duration: keep the replicas alive, and check that memory and sockets stay flat
  --plant BUG      Put a bug into a copy of the manager, so that the run should fail: ${Object.keys(PLANTS).join(', ')}
  --verbose        Print each fault as it begins`;

export interface Options {
  readonly seeds: readonly number[];
  readonly jobs: number;
  readonly durationMs: number;
  readonly isSoak: boolean;
  readonly plant?: string;
  readonly verbose?: boolean;
  readonly help?: boolean;
}

const MAX_SEEDS = 10_000;

export function parseOptions(args: string[]): Options {
  const [text, flag] = [{ type: 'string' }, { type: 'boolean' }] as const;
  const {
    seed,
    seeds,
    jobs = '1',
    duration,
    soak,
    ...rest
  } = parseArgs({
    args,
    options: {
      seed: text,
      seeds: text,
      jobs: text,
      duration: text,
      soak: text,
      plant: text,
      verbose: flag,
      help: flag,
    },
  }).values;
  if (seed !== undefined && seeds !== undefined) throw new Error('give --seed or --seeds, not both');
  if (duration !== undefined && soak !== undefined) throw new Error('give --duration or --soak, not both');

  const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(seed ?? seeds ?? '1') ?? [];
  const length = Number(last) - Number(first) + 1;
  if (!(length >= 1 && length <= MAX_SEEDS)) {
    throw new Error(`"${seed ?? seeds}" is not a seed, or a range of up to ${MAX_SEEDS} such as 1-20`);
  }
  if (!/^[1-9]\d*$/.test(jobs)) throw new Error(`--jobs takes a positive number, not "${jobs}"`);
  const durationMs = Math.ceil(parseDuration(soak ?? duration ?? '40s') ?? 0);
  if (durationMs <= 0) throw new Error(`"${soak ?? duration}" is not a time such as 40s or 20m`);
  const range = Array.from({ length }, (_, index) => Number(first) + index);
  return { ...rest, seeds: range, jobs: Number(jobs), durationMs, isSoak: soak !== undefined };
}
