interface Quantity {
  readonly nanos: bigint;
  /** The family of suffixes that it came with, and keeps where it can. */
  readonly format: 'binary' | 'decimal' | 'exponent';
}

const BINARY_SUFFIXES = ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
const DECIMAL_SUFFIXES = ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'];
const SYNTAX = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+)|([KMGTPE]i)|([numkMGTPE]?))$/;
const ONE = 10n ** 9n;
const MILLI = 10n ** 6n;
const MAX_BINARY = (2n ** 63n - 1n) * ONE;

// Far beyond any resource, and small enough that `1e999999999` costs nothing.
const MAX_LENGTH = 100;
const MAX_EXPONENT = 100;
const MAX_NANOS = 10n ** 60n;

/** The one spelling that Kubernetes gives a quantity, such as `500m` for 0.5. Nothing if it is not a quantity. */
export function canonicalQuantity(value: unknown): string | undefined {
  const quantity = typeof value === 'string' || typeof value === 'number' ? parse(String(value).trim()) : undefined;
  return quantity && spell(quantity);
}

/** Rounds away from zero to a whole `1m`, as the defaults of limits and requests do. */
export function roundUpToMilli(text: string): string {
  const quantity = parse(text);
  if (!quantity) throw new RangeError(`${JSON.stringify(text)} is not a quantity`);
  return spell({ ...quantity, nanos: divideAwayFromZero(quantity.nanos, MILLI) * MILLI });
}

function parse(text: string): Quantity | undefined {
  const match = text.length <= MAX_LENGTH && SYNTAX.exec(text);
  if (!match) return undefined;
  const [, sign, whole, fraction = '', exponent, binary, decimal = ''] = match;
  const power = exponent ? Number(exponent) : DECIMAL_SUFFIXES.indexOf(decimal) * 3 - 9;
  if (Math.abs(power) > MAX_EXPONENT) return undefined;

  const digits = BigInt(`${whole}${fraction}`) * 1024n ** BigInt(BINARY_SUFFIXES.indexOf(binary ?? ''));
  const shift = BigInt(power + 9 - fraction.length);
  let size = shift >= 0n ? digits * 10n ** shift : divideAwayFromZero(digits, 10n ** -shift);
  if (binary && size > MAX_BINARY) size = MAX_BINARY;
  if (size > MAX_NANOS) return undefined;
  return { nanos: sign === '-' ? -size : size, format: binary ? 'binary' : exponent ? 'exponent' : 'decimal' };
}

function spell({ nanos, format }: Quantity): string {
  if (nanos === 0n) return '0';
  if (format === 'binary' && nanos % (1024n * ONE) === 0n) {
    const [digits, steps] = factorOut(nanos / ONE, 1024n, BINARY_SUFFIXES.length - 1);
    return `${digits}${BINARY_SUFFIXES[steps]}`;
  }
  if (format === 'exponent') {
    const [digits, steps] = factorOut(nanos, 1000n, Infinity);
    return steps === 3 ? `${digits}` : `${digits}e${steps * 3 - 9}`;
  }
  const [digits, steps] = factorOut(nanos, 1000n, DECIMAL_SUFFIXES.length - 1);
  return `${digits}${DECIMAL_SUFFIXES[steps]}`;
}

function factorOut(value: bigint, base: bigint, maxSteps: number): [rest: bigint, steps: number] {
  let [rest, steps] = [value, 0];
  for (; steps < maxSteps && rest % base === 0n; steps++) rest /= base;
  return [rest, steps];
}

function divideAwayFromZero(value: bigint, divisor: bigint): bigint {
  return (value < 0n ? value - divisor + 1n : value + divisor - 1n) / divisor;
}
