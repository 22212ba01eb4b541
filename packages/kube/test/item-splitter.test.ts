import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ItemSplitter } from '../src/item-splitter.ts';

function split(text, chunkSize) {
  const bytes = Buffer.from(text);
  const splitter = new ItemSplitter(1_000_000);
  const items: unknown[] = [];
  for (let at = 0; at < bytes.length; at += chunkSize) {
    items.push(...splitter.push(bytes.subarray(at, at + chunkSize)).map((item) => JSON.parse(item)));
  }
  return { items, frame: JSON.parse(splitter.frame) };
}

it('gives what JSON.parse gives, wherever the chunks end', () => {
  const text = fc.string({ unit: fc.constantFrom('"', '\\', '{', '}', '[', ']', ',', 'é', '😀', '\n', 'a') });
  const object = fc.dictionary(text, fc.oneof(text, fc.jsonValue({ maxDepth: 2 }), fc.array(text)));
  fc.assert(
    fc.property(
      fc.array(object),
      object,
      fc.boolean(),
      fc.nat(2),
      fc.integer({ min: 1, max: 40 }),
      (items, metadata, itemsFirst, indent, chunkSize) => {
        const list = JSON.stringify(itemsFirst ? { items, metadata } : { metadata, items }, undefined, indent);
        const whole = JSON.parse(list);
        expect(split(list, chunkSize)).toEqual({ items: whole.items, frame: { ...whole, items: items.map(() => 0) } });
      },
    ),
    { seed: 5, numRuns: 500 },
  );
});

it('never lets a list that was cut short pass for a whole one', () => {
  const list = JSON.stringify({ metadata: { resourceVersion: '1' }, items: [{ a: 1 }, { b: [2] }] });
  for (let length = 0; length < list.length; length++)
    expect(() => split(list.slice(0, length), 7)).toThrow(SyntaxError);
});

it('refuses an item without end', () => {
  expect(() => split(`{"items":[{"a":"${'x'.repeat(1_100_000)}`, 65_536)).toThrow(
    'an item is longer than 1000000 bytes',
  );
});
