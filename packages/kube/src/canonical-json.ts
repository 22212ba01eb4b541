import { isRecord } from './objects.ts';

/**
 * The bytes that Go's encoding/json writes for a map: no whitespace, keys in byte order, HTML characters escaped.
 * Throws a `RangeError` rather than write a number that parsing may have rounded; a bigint is written exactly.
 */
export function canonicalJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map((item) => canonicalJson(item ?? null)).join(',')}]`;
  if (isRecord(value)) {
    // The text is built directly, because an object would move integer-like keys to the front.
    const keys = Object.keys(value).filter((key) => value[key] !== undefined);
    keys.sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
    return `{${keys.map((key) => `${quote(key)}:${canonicalJson(value[key])}`).join(',')}}`;
  }
  if (typeof value === 'string') return quote(value);
  if (!hasExactNumbers(value)) throw new RangeError(`the number ${String(value)} cannot be written exactly`);
  return String(value);
}

/** False if parsed JSON holds a number beyond 2^53, which may not be the one that was sent. */
export function hasExactNumbers(value: unknown): boolean {
  if (typeof value === 'number') return Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  return typeof value !== 'object' || value === null || Object.values(value).every(hasExactNumbers);
}

function quote(text: string): string {
  return JSON.stringify(text).replaceAll(
    /[<>&\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
