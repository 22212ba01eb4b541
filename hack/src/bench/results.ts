import type { Side } from './subjects.ts';

export interface Figure {
  readonly name: string;
  readonly unit: string;
  /** A bound on our median, or on its ratio to the peer's. */
  readonly goal?: { readonly atMost: number } | { readonly ofPeer: number };
}

export interface Summary {
  readonly median: number;
  readonly min: number;
  readonly max: number;
  readonly samples: readonly number[];
}

export interface Row extends Figure, Partial<Record<Side, Summary>> {
  readonly ratio?: number;
  /** Absent without a goal. */
  readonly met?: boolean;
}

export function summarize(samples: readonly number[]): Summary | undefined {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (index: number): number => sorted.at(index) ?? NaN;
  const median = (at((sorted.length - 1) >> 1) + at(sorted.length >> 1)) / 2;
  return samples.length > 0 ? { median, min: at(0), max: at(-1), samples } : undefined;
}

export class Results {
  readonly #figures = new Map<string, { readonly figure: Figure } & Record<Side, number[]>>();
  readonly #onSample: (line: string) => void;

  constructor(onSample: (line: string) => void) {
    this.#onSample = onSample;
  }

  add(figure: Figure, side: Side, value: number): void {
    if (!Number.isFinite(value)) throw new RangeError(`${figure.name} could not be measured`);
    const entry = this.#figures.get(figure.name) ?? { figure, ours: [], peer: [] };
    entry[side].push(value);
    this.#figures.set(figure.name, entry);
    this.#onSample(`${figure.name}, ${side}: ${round(value)} ${figure.unit}`);
  }

  get rows(): Row[] {
    return [...this.#figures.values()].map(({ figure, ...samples }) => {
      const [ours, peer] = [summarize(samples.ours), summarize(samples.peer)];
      const ratio = ours && peer && ours.median / peer.median;
      const { goal } = figure;
      const met = goal && ('atMost' in goal ? (ours?.median ?? NaN) <= goal.atMost : (ratio ?? NaN) <= goal.ofPeer);
      return { ...figure, ours, peer, ratio, met };
    });
  }
}

const round = (value: number): string => String(Number(value.toPrecision(3)));

/** As Markdown, so that it can go into the docs as it is. */
export function formatTable(rows: readonly Row[]): string {
  const lines = rows.map(({ name, unit, goal, ours, peer, ratio, met }) => {
    const cell = (summary?: Summary): string => {
      if (!summary) return '';
      const { median, min, max, samples } = summary;
      return `${round(median)} ${unit}`.trim() + (samples.length > 1 ? ` (${round(min)}–${round(max)})` : '');
    };
    const bound = goal && ('atMost' in goal ? `${goal.atMost} ${unit}`.trim() : `${goal.ofPeer} × peer`);
    const verdict = bound ? `≤ ${bound}: ${met ? 'met' : '**missed**'}` : '';
    return `| ${[name, cell(ours), cell(peer), ratio?.toFixed(2) ?? '', verdict].join(' | ')} |`;
  });
  return ['| Figure | Ours | Peer | Ratio | Goal |', '|---|---|---|---|---|', ...lines].join('\n');
}
