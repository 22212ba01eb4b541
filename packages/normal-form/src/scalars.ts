import { canonicalQuantity } from './quantity.ts';

interface Scalar {
  readonly zero: unknown;
  /** Completes "must be". */
  readonly expected: string;
  /** The normal form, or nothing if the value is not of this type. */
  readonly read: (value: unknown) => unknown;
}

const RFC_3339 = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;

export const SCALARS: ReadonlyMap<string, Scalar> = new Map<string, Scalar>([
  ['string', { zero: '', expected: 'a string', read: readString }],
  ['boolean', { zero: false, expected: 'true or false', read: readBoolean }],
  ['int32', { zero: 0, expected: 'a 32-bit integer', read: readInt32 }],
  ['int64', { zero: 0, expected: 'an integer between -2^53 and 2^53', read: readInteger }],
  ['intOrString', { zero: 0, expected: 'a 32-bit integer or a string', read: readIntOrString }],
  ['quantity', { zero: '0', expected: 'a quantity, such as 500m or 1Gi', read: canonicalQuantity }],
  ['time', { zero: '', expected: 'a time, such as 2006-01-02T15:04:05Z', read: readTime }],
]);

function readString(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

function readBoolean(value: unknown): boolean | undefined {
  return typeof value === 'boolean' ? value : undefined;
}

// A larger integer may have been rounded when it was parsed. Adding 0 turns -0 into 0.
function readInteger(value: unknown): number | undefined {
  return typeof value === 'number' && Number.isSafeInteger(value) ? value + 0 : undefined;
}

function readInt32(value: unknown): number | undefined {
  const integer = readInteger(value);
  return integer !== undefined && integer >= -(2 ** 31) && integer < 2 ** 31 ? integer : undefined;
}

function readIntOrString(value: unknown): number | string | undefined {
  return readString(value) ?? readInt32(value);
}

function readTime(value: unknown): string | undefined {
  const ms = typeof value === 'string' && RFC_3339.test(value) ? Date.parse(value) : NaN;
  return Number.isNaN(ms) ? undefined : new Date(ms).toISOString().replace(/\.\d+/, '');
}
