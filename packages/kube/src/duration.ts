const NANOSECONDS: Readonly<Record<string, bigint>> = {
  ns: 1n,
  us: 1_000n,
  '\u00b5s': 1_000n,
  '\u03bcs': 1_000n,
  ms: 1_000_000n,
  s: 1_000_000_000n,
  m: 60_000_000_000n,
  h: 3_600_000_000_000n,
};
const INT64_LIMIT = 2n ** 63n;

/** Reads a Go duration such as `1h30m` as milliseconds, possibly fractional. Gives undefined for anything else. */
export function parseDuration(text: string): number | undefined {
  if (/^[+-]?0$/.test(text)) return 0;
  const negative = text.startsWith('-');
  const term = /(\d*)(?:\.(\d*))?(ns|us|\u00b5s|\u03bcs|ms|s|m|h)/y;
  term.lastIndex = negative || text.startsWith('+') ? 1 : 0;

  let total = 0n;
  do {
    const [, digits = '', fraction = '', unit = ''] = term.exec(text) ?? [];
    const scale = NANOSECONDS[unit];
    const whole = digits.replace(/^0+/, '');
    if (scale === undefined || digits + fraction === '' || whole.length > 19) return undefined;
    // Later digits are below a nanosecond in every unit.
    const significant = fraction.slice(0, 20);
    total += BigInt(whole) * scale + (BigInt(significant) * scale) / 10n ** BigInt(significant.length);
  } while (term.lastIndex < text.length);

  if (total > (negative ? INT64_LIMIT : INT64_LIMIT - 1n)) return undefined;
  const signed = negative ? -total : total;
  return Number(signed / 1_000_000n) + Number(signed % 1_000_000n) / 1e6;
}

/** Writes milliseconds as Go does, to the millisecond: `250ms`, `40s`, `1m0s`, `1h30m0s`. */
export function formatDuration(ms: number): string {
  const total = Math.round(ms);
  if (total < 0) return `-${formatDuration(-total)}`;
  if (total > 0 && total < 1000) return `${total}ms`;
  const hours = Math.floor(total / 3_600_000);
  const minutes = Math.floor(total / 60_000) % 60;
  return `${hours ? `${hours}h` : ''}${hours || minutes ? `${minutes}m` : ''}${(total % 60_000) / 1000}s`;
}
