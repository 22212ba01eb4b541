import { PbfReader } from 'pbf';
import { toTime, type StringMap } from '../objects.ts';

const VARINT = 0;
export const DELIMITED = 2;

/** Reads a protobuf field into the value that the API server's JSON has for it. */
export interface Codec<T> {
  readonly wireType: typeof VARINT | typeof DELIMITED;
  /** `earlier` is what the same field has given so far. Undefined stands for a value that JSON leaves out. */
  read(reader: PbfReader, earlier?: T): T | undefined;
}

export interface Message<T> extends Codec<T> {
  /** Throws a `RangeError` on malformed bytes. */
  decode(bytes: Buffer): T;
}

/** By JSON name: the field's number and type. */
export type Fields<T> = { readonly [Name in keyof T]?: readonly [number, Codec<NonNullable<T[Name]>>] };

/** The bytes are well formed, but hold something that only the server can turn into JSON. */
export class NeedsJsonError extends Error {
  override readonly name = 'NeedsJsonError';
}

/** Kubernetes sends empty strings in protobuf, where its JSON omits them. */
export const string: Codec<string> = {
  wireType: DELIMITED,
  read(reader) {
    const end = endOfField(reader);
    // The reader's own decoder is slower, and drops a leading byte order mark.
    const text = (reader.buf as Buffer).toString('utf8', reader.pos, end);
    reader.pos = end;
    return text || undefined;
  },
};

export const integer: Codec<number> = { wireType: VARINT, read: (reader) => reader.readVarint(true) };
export const boolean: Codec<boolean> = { wireType: VARINT, read: (reader) => reader.readBoolean() };

export function repeated<T>(item: Codec<T>): Codec<readonly T[]> {
  return {
    wireType: item.wireType,
    read(reader, items = []) {
      // Only a string is ever left out, and in a list JSON keeps it.
      (items as unknown[]).push(item.read(reader) ?? '');
      return items;
    },
  };
}

/** Reads the given fields and skips the others, unless it is to be `whole`, as what is written back must be. */
export function message<T>(fields: Fields<NoInfer<T>>, { whole = false } = {}): Message<T> {
  const byNumber: { readonly name: string; readonly codec: Codec<unknown> }[] = [];
  for (const [name, field] of Object.entries(fields)) {
    const [number, codec] = field as readonly [number, Codec<unknown>];
    byNumber[number] = { name, codec };
  }

  const readUntil = (reader: PbfReader, end: number): T => {
    const object: Record<string, unknown> = {};
    for (let number = reader.nextField(end); number; number = reader.nextField(end)) {
      const field = byNumber[number];
      if (!field && whole) throw new NeedsJsonError(`field ${number} is unknown`);
      if (!field) continue;
      if (reader.type !== field.codec.wireType) throw new RangeError(`${field.name} has the wrong type`);
      const value = field.codec.read(reader, object[field.name]);
      if (value !== undefined) object[field.name] = value;
    }
    if (reader.pos !== end) throw new RangeError('a field overruns its message');
    return object as T;
  };

  return {
    wireType: DELIMITED,
    read: (reader) => readUntil(reader, endOfField(reader)),
    decode(bytes) {
      try {
        return readUntil(new PbfReader(bytes), bytes.length);
      } catch (cause) {
        if (cause instanceof NeedsJsonError) throw cause;
        throw new RangeError('the body is not valid protobuf', { cause });
      }
    },
  };
}

const entry = message<{ key: string; value?: string }>({ key: [1, string], value: [2, string] });

/** For labels and annotations, whose keys cannot be `__proto__`. */
export const stringMap: Codec<StringMap> = {
  wireType: DELIMITED,
  read(reader, map = {}) {
    const { key = '', value = '' } = entry.read(reader) ?? {};
    (map as Record<string, string>)[key] = value;
    return map;
  },
};

// The years 0 to 9999. Protobuf can store any second, and JSON spells the others in a way of its own.
const FIRST_SECOND = -62_167_219_200;
const LAST_SECOND = 253_402_300_799;

const timestamp = message<{ seconds?: number }>({ seconds: [1, integer] });

export const time: Codec<string> = {
  wireType: DELIMITED,
  read(reader) {
    const seconds = timestamp.read(reader)?.seconds;
    // JSON has null for a time that was never set.
    if (seconds === undefined) return null as never;
    if (seconds < FIRST_SECOND || seconds > LAST_SECOND) throw new NeedsJsonError('a time is out of range');
    return toTime(seconds * 1000);
  },
};

function endOfField(reader: PbfReader): number {
  const end = reader.readVarint() + reader.pos;
  if (end > reader.length) throw new RangeError('a field overruns its message');
  return end;
}
