import fc from 'fast-check';
import { PbfWriter } from 'pbf';
import { expect, it } from 'vitest';
import { protobufList } from '../src/list-readers.ts';
import { integer, message, repeated, string } from '../src/protobuf/index.ts';

const item = message({ name: [1, string], count: [3, integer], words: [4, repeated(string)] });

function encode(write) {
  const writer = new PbfWriter();
  write(writer);
  return Buffer.from(writer.finish());
}

function listOf(items) {
  const writeItem = ({ name, count, words }, writer) => {
    writer.writeStringField(1, name);
    writer.writeStringField(2, 'not described');
    writer.writeVarintField(3, count);
    for (const word of words) writer.writeStringField(4, word);
  };
  const list = encode((writer) => {
    writer.writeMessage(1, () => writer.writeStringField(2, '7'), {});
    for (const each of items) writer.writeMessage(2, writeItem, each);
  });
  const envelope = encode((writer) => {
    writer.writeStringField(1, 'the type');
    writer.writeBytesField(2, list);
    writer.writeStringField(3, '');
  });
  return Buffer.concat([Buffer.from('k8s\0'), envelope]);
}

function read(bytes, chunkSize) {
  const reader = protobufList(item, 1000);
  const items = [];
  for (let at = 0; at < bytes.length; at += chunkSize) {
    reader.push(bytes.subarray(at, at + chunkSize), (each) => items.push(each));
  }
  return { items, metadata: reader.end() };
}

it('reads a list wherever its chunks end', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'é', '😀', '\uFEFF', '\0'), maxLength: 50, size: 'max' });
  const items = fc.array(
    fc.record({ name: text, count: fc.maxSafeInteger(), words: fc.array(text, { maxLength: 3 }) }),
  );
  fc.assert(
    fc.property(items, fc.integer({ min: 1, max: 300 }), (sent, chunkSize) => {
      expect(read(listOf(sent), chunkSize)).toEqual({
        items: sent.map(({ name, count, words }) => ({
          name: name || undefined,
          count,
          words: words.length > 0 ? words : undefined,
        })),
        metadata: { resourceVersion: '7' },
      });
    }),
    { seed: 5, numRuns: 300 },
  );
});

const SAMPLE = listOf(['a', 'b'.repeat(200)].map((name) => ({ name, count: -1, words: ['w'] })));

it('never lets a list that was cut short pass for a whole one', () => {
  // The last two bytes are the envelope's.
  for (let length = 0; length < SAMPLE.length - 2; length++) {
    expect(() => read(SAMPLE.subarray(0, length), 7)).toThrow('the body ends inside the list');
  }
});

it('meets damaged bytes with one kind of error', () => {
  const outcomes = new Set();
  fc.assert(
    fc.property(fc.nat(SAMPLE.length - 1), fc.uint8Array({ minLength: 1, maxLength: 12 }), (at, damage) => {
      const bytes = Buffer.from(SAMPLE);
      Buffer.from(damage).copy(bytes, at);
      try {
        read(bytes, 64);
        outcomes.add('read');
      } catch (error) {
        outcomes.add(error.name);
      }
    }),
    { seed: 5, numRuns: 2000 },
  );
  expect(outcomes).toEqual(new Set(['read', 'RangeError']));
});

it('refuses an item that is too long before it has arrived', () => {
  const bytes = listOf([{ name: 'x'.repeat(2000), count: 0, words: [] }]);
  expect(() => read(bytes.subarray(0, 100), 100)).toThrow('an item is longer than 1000 bytes');
});
