/** The set yields no workload for a pool. Trying again is of no use until the set or the pool changes. */
export class RenderError extends Error {
  override readonly name = 'RenderError';
  /** The part of the set that is at fault. */
  readonly field: string;
  readonly problem: string;

  constructor(field: string, problem: string, options?: ErrorOptions) {
    super(`${field}: ${problem}`, options);
    this.field = field;
    this.problem = problem;
  }
}
