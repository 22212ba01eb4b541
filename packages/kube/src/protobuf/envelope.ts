import { PbfReader } from 'pbf';
import type { StatusCause } from '../errors.ts';
import { DELIMITED, message, repeated, string } from './codecs.ts';

export const PROTOBUF = 'application/vnd.kubernetes.protobuf';

/** A body is these bytes and an envelope, one of whose fields holds the object. */
const MAGIC = Buffer.from('k8s\0');
const OBJECT_FIELD = 2;
const METADATA_FIELD = 1;
const ITEMS_FIELD = 2;
/** Ends a field's tag and its length, should the data end inside them. */
const PADDING = Buffer.alloc(2);

interface ListMeta {
  readonly resourceVersion?: string;
  readonly continue?: string;
}

interface Status {
  readonly message?: string;
  readonly reason?: string;
  readonly details?: { readonly causes?: readonly StatusCause[] };
}

const listMeta = message<ListMeta>({ resourceVersion: [2, string], continue: [3, string] });
const cause = message<StatusCause>({ reason: [1, string], message: [2, string], field: [3, string] });
const status = message<Status>({
  message: [3, string],
  reason: [4, string],
  details: [5, message({ causes: [4, repeated(cause)] })],
});
const refusal = message<{ status?: Status }>({ status: [OBJECT_FIELD, status] });

export function decodeStatus(body: Buffer): Status | undefined {
  return refusal.decode(body.subarray(MAGIC.length)).status;
}

/** Cuts the items out of a protobuf list as its bytes arrive, so that a whole page is never in memory. */
export class ListSplitter {
  readonly #maxBytes: number;
  #pending: Buffer = Buffer.alloc(0);
  #hasBegun = false;
  /** How much of the list is still to come. Undefined while the envelope has not reached it. */
  #listBytes?: number;
  #metadata?: ListMeta;

  /** `maxBytes` bounds each item. */
  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  /** Gives the items that this chunk completes, or throws a `RangeError`. */
  push(chunk: Buffer): Buffer[] {
    const data = Buffer.concat([this.#pending, chunk, PADDING]);
    const size = data.length - PADDING.length;
    const items: Buffer[] = [];
    let start = 0;
    if (!this.#hasBegun && size >= MAGIC.length) {
      if (!data.subarray(0, MAGIC.length).equals(MAGIC)) throw new RangeError('the body is not valid protobuf');
      this.#hasBegun = true;
      start = MAGIC.length;
    }
    const reader = new PbfReader(data);
    while (this.#hasBegun && start < size) {
      reader.pos = start;
      if (!this.#takeField(reader, size, items)) break;
      start = reader.pos;
    }
    this.#pending = data.subarray(start, size);
    return items;
  }

  /** The list's metadata, or a `RangeError` if the list is not whole. */
  end(): ListMeta | undefined {
    if (this.#listBytes !== 0 || this.#pending.length > 0) throw new RangeError('the body ends inside the list');
    return this.#metadata;
  }

  /** False if more of it has to arrive first. */
  #takeField(reader: PbfReader, size: number, items: Buffer[]): boolean {
    const start = reader.pos;
    const { number, length } = readHeader(reader);
    if (reader.pos > size) return false;
    if (this.#listBytes === undefined && number === OBJECT_FIELD) {
      this.#listBytes = length;
      return true;
    }
    if (length > this.#maxBytes) throw new RangeError(`an item is longer than ${this.#maxBytes} bytes`);
    if (reader.pos + length > size) return false;

    const bytes = (reader.buf as Buffer).subarray(reader.pos, (reader.pos += length));
    if (!this.#listBytes) return true;
    this.#listBytes -= reader.pos - start;
    if (number === ITEMS_FIELD) items.push(bytes);
    else if (number === METADATA_FIELD) this.#metadata = listMeta.decode(bytes);
    return true;
  }
}

/** Envelopes and lists hold only fields that state their length. */
function readHeader(reader: PbfReader): { readonly number: number; readonly length: number } {
  try {
    const tag = reader.readVarint();
    if (tag % 8 === DELIMITED) return { number: tag >>> 3, length: reader.readVarint() };
  } catch {
    // The reader's complaint about an endless number would tell a user nothing more.
  }
  throw new RangeError('the body is not valid protobuf');
}
