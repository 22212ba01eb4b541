import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '@yurt/kube';
import type { Field } from './fields.ts';
import { SCALARS } from './scalars.ts';
import { fieldsOf, type Shape } from './shapes.ts';

const MAX_DEPTH = 64;
// A real workload has some thousands of values. The bound keeps one object from stalling the only thread.
const MAX_VALUES = 200_000;

export interface Normalized<T> {
  readonly value: T;
  /** The paths of the fields that were dropped because their type does not define them. */
  readonly unknownFields: string[];
}

export class MalformedError extends Error {
  override readonly name = 'MalformedError';
  /** From the root of the value, such as `spec.containers[0].resources.limits[cpu]`. Empty for the root itself. */
  readonly path: string;
  readonly problem: string;

  constructor(path: string, problem: string) {
    super(`${path || 'the value'} ${problem}`);
    this.path = path;
    this.problem = problem;
  }
}

/**
 * What Go would write after decoding the value into its types. The result shares nothing with the value.
 * Throws a `MalformedError` if the value does not fit those types, or is too deep or too large.
 */
export function normalize<T>(shape: Shape, value: T): Normalized<T> {
  const reader = new Reader();
  return { value: reader.read(shape, value, '') as T, unknownFields: reader.unknownFields };
}

/** Whether two values have one normal form. A malformed value has none. */
export function sameContent(shape: Shape, a: unknown, b: unknown): boolean {
  try {
    return isDeepStrictEqual(normalize(shape, a).value, normalize(shape, b).value);
  } catch (error) {
    if (error instanceof MalformedError) return false;
    throw error;
  }
}

// Objects with keys of the user's choosing are built by `Object.fromEntries`, for which `__proto__` is a key like any.
class Reader {
  readonly unknownFields: string[] = [];
  #values = 0;

  /** Null reads as the type's zero value. */
  read(type: string, value: unknown, path: string): unknown {
    if (type === 'json') return this.#copy(value, path, 0);
    this.#count(path);
    const scalar = SCALARS.get(type);
    if (!scalar) return this.#struct(type, value ?? {}, path);
    if (value === undefined || value === null) return scalar.zero;
    return scalar.read(value) ?? refuse(path, scalar.expected, value);
  }

  #struct(type: string, value: unknown, path: string): Record<string, unknown> {
    if (!isRecord(value)) refuse(path, 'an object', value);
    const fields = fieldsOf(type);
    const prefix = path && `${path}.`;
    for (const name of Object.keys(value)) {
      if (fields.has(name) || value[name] === undefined) continue;
      this.#count(path);
      this.unknownFields.push(prefix + name);
    }
    const result: Record<string, unknown> = {};
    for (const [name, field] of fields) {
      const normal = this.#field(field, value[name] ?? undefined, prefix + name);
      if (normal !== undefined) result[name] = normal;
      else if (field.presence === 'orNull') result[name] = null;
    }
    return result;
  }

  #field({ type, collection, presence }: Field, value: unknown, path: string): unknown {
    if (value === undefined && presence !== 'always') return undefined;
    if (collection === 'list') return this.#list(type, value, path);
    if (collection === 'map') return this.#map(type, value, path);
    const normal = this.read(type, value, path);
    return presence === 'unlessEmpty' && !normal ? undefined : normal;
  }

  #list(type: string, value: unknown, path: string): unknown[] | undefined {
    if (!Array.isArray(value)) refuse(path, 'a list', value);
    return value.length > 0 ? value.map((item, index) => this.read(type, item, `${path}[${index}]`)) : undefined;
  }

  #map(type: string, value: unknown, path: string): Record<string, unknown> | undefined {
    if (!isRecord(value)) refuse(path, 'an object', value);
    const entries = definedEntries(value).map(
      ([key, item]) => [key, this.read(type, item, `${path}[${key}]`)] as const,
    );
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  }

  // No struct contains itself, so only here can a value be deeper than the table.
  #copy(value: unknown, path: string, depth: number): unknown {
    this.#count(path);
    if (depth > MAX_DEPTH) throw new MalformedError(path, `is nested more than ${MAX_DEPTH} levels deep`);
    if (Array.isArray(value)) return value.map((item) => this.#copy(item, path, depth + 1));
    if (!isRecord(value)) return value;
    return Object.fromEntries(definedEntries(value).map(([key, item]) => [key, this.#copy(item, path, depth + 1)]));
  }

  #count(path: string): void {
    if (++this.#values > MAX_VALUES) throw new MalformedError(path, `is past the limit of ${MAX_VALUES} values in all`);
  }
}

function definedEntries(record: Readonly<Record<string, unknown>>): [string, unknown][] {
  return Object.entries(record).filter(([, value]) => value !== undefined);
}

// A string is not quoted, because it may be a credential in the wrong place and the message may be logged.
function refuse(path: string, expected: string, value: unknown): never {
  throw new MalformedError(path, `must be ${expected}, not ${describe(value)}`);
}

function describe(value: unknown): string {
  if (typeof value === 'string') return 'this string';
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'an object';
  return JSON.stringify(value);
}
