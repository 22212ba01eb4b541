import { ItemSplitter } from './item-splitter.ts';
import { isRecord } from './objects.ts';
import type { Message } from './protobuf/codecs.ts';
import { ListSplitter } from './protobuf/envelope.ts';

/** Reads one page of a list, in one encoding. Malformed bytes throw a `SyntaxError` or a `RangeError`. */
export interface ListReader {
  push(chunk: Buffer, onItem: (item: unknown) => void): void;
  /** The list's metadata, or undefined if the body was something other than a list of objects. */
  end(): unknown;
}

export function jsonList(maxItemBytes: number): ListReader {
  const splitter = new ItemSplitter(maxItemBytes);
  let objects = 0;
  return {
    push(chunk, onItem) {
      for (const item of splitter.push(chunk)) {
        objects++;
        onItem(JSON.parse(item));
      }
    },
    end() {
      const frame: unknown = JSON.parse(splitter.frame);
      if (!isRecord(frame)) return undefined;
      const items = frame.items ?? [];
      return Array.isArray(items) && items.length === objects ? frame.metadata : undefined;
    },
  };
}

export function protobufList(fields: Message<unknown>, maxItemBytes: number): ListReader {
  const splitter = new ListSplitter(maxItemBytes);
  return {
    push(chunk, onItem) {
      for (const item of splitter.push(chunk)) onItem(fields.decode(item));
    },
    end: () => splitter.end(),
  };
}
