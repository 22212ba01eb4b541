export interface Usage {
  readonly rssMb: number;
  readonly heapMb: number;
  readonly sockets: number;
}

const MIN_SAMPLES = 12;
const ALLOWED_GROWTH: Usage = { rssMb: 10, heapMb: 3, sockets: 3 };

export interface Trend {
  readonly measure: keyof Usage;
  readonly early: number;
  readonly late: number;
}

/**
 * The second quarter of the samples against the last; the first is warm-up. Lower quartiles are compared, since
 * garbage and bursts of connections only ever add.
 */
export function trends(samples: readonly Usage[]): Trend[] {
  const level = (measure: keyof Usage, quarter: number): number => {
    const part = samples.slice((samples.length * quarter) / 4, (samples.length * (quarter + 1)) / 4);
    return part.map((sample) => sample[measure]).toSorted((a, b) => a - b)[Math.floor(part.length / 4)] ?? NaN;
  };
  const measures = Object.keys(ALLOWED_GROWTH) as (keyof Usage)[];
  return measures.map((measure) => ({ measure, early: level(measure, 1), late: level(measure, 3) }));
}

export const describeTrend = ({ measure, early, late }: Trend): string =>
  `${measure} ${Number(early.toFixed(1))} to ${Number(late.toFixed(1))}`;

export function leaks(samples: readonly Usage[]): string[] {
  if (samples.length < MIN_SAMPLES) return [`${samples.length} samples are too few to tell`];
  return trends(samples)
    .filter(({ measure, early, late }) => !(late - early <= ALLOWED_GROWTH[measure]))
    .map((trend) => `grew: ${describeTrend(trend)}`);
}
