const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;

/** Inside the list, and inside its only array, `items`. */
const ITEMS_DEPTH = 2;

/** Cuts the items out of a JSON list as its bytes arrive, so that a whole page is never in memory. */
export class ItemSplitter {
  readonly #maxBytes: number;
  #frame = '';
  /** What has come since the last cut. */
  #pending: Buffer[] = [];
  #pendingBytes = 0;
  #depth = 0;
  #inItems = false;
  #inString = false;
  /** 1 if the last chunk ended in a backslash, whose character is then to be skipped. */
  #skip = 0;

  /** `maxBytes` bounds each item. */
  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  /** The list's text with a 0 in place of each item. It parses only if the list was whole. */
  get frame(): string {
    return this.#frame + Buffer.concat(this.#pending).toString();
  }

  /** Gives the text of the items that this chunk completes, or throws a `RangeError` on one that is too long. */
  push(chunk: Buffer): string[] {
    const items: string[] = [];
    let start = 0;
    for (let cut = this.#nextCut(chunk, this.#skip); cut >= 0; cut = this.#nextCut(chunk, cut + 1)) {
      const isStart = this.#depth > ITEMS_DEPTH;
      const end = isStart ? cut : cut + 1;
      const text = this.#take(chunk.subarray(start, end));
      if (isStart) this.#frame += `${text}0`;
      else items.push(text);
      start = end;
    }
    this.#pending.push(chunk.subarray(start));
    this.#pendingBytes += chunk.length - start;
    if (this.#pendingBytes > this.#maxBytes) throw new RangeError(`an item is longer than ${this.#maxBytes} bytes`);
    return items;
  }

  /** The position of the next byte that opens or closes an item, or -1. Every byte of a list passes through here. */
  #nextCut(chunk: Buffer, from: number): number {
    const { length } = chunk;
    let inString = this.#inString;
    let at = from;
    while (at < length) {
      if (inString) {
        while (at < length && chunk[at] !== QUOTE) at += chunk[at] === BACKSLASH ? 2 : 1;
        if (at >= length) break;
        inString = false;
      } else if (chunk[at] === QUOTE) {
        inString = true;
      } else if ((chunk[at] ?? 0) >= OPEN_BRACKET && this.#crossesItemEdge(chunk[at])) {
        this.#inString = false;
        return at;
      }
      at++;
    }
    this.#inString = inString;
    this.#skip = at - length;
    return -1;
  }

  #crossesItemEdge(byte: number | undefined): boolean {
    if (byte === CLOSE_BRACE || byte === CLOSE_BRACKET) return --this.#depth === ITEMS_DEPTH && this.#inItems;
    if (byte !== OPEN_BRACE && byte !== OPEN_BRACKET) return false;
    if (++this.#depth === ITEMS_DEPTH) this.#inItems = byte === OPEN_BRACKET;
    return this.#depth === ITEMS_DEPTH + 1 && this.#inItems;
  }

  #take(tail: Buffer): string {
    const text = (this.#pendingBytes > 0 ? Buffer.concat([...this.#pending, tail]) : tail).toString();
    this.#pending = [];
    this.#pendingBytes = 0;
    return text;
  }
}
