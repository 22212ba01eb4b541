import fc from 'fast-check';
import { expect, it } from 'vitest';
import { booleanFlag, durationFlag, FlagValues, floatFlag, integerFlag, listFlag } from '../src/flags.ts';

const spec = (name, text) => ({ name, default: text, help: '' });
const flags = {
  bool: booleanFlag(spec('bool', 'true')),
  int: integerFlag({ ...spec('int', '3'), check: (value) => (value === 13 ? 'is unlucky' : undefined) }),
  float: floatFlag(spec('float', '0.1')),
  duration: durationFlag(spec('duration', '1s')),
  list: listFlag(spec('list', 'a,b')),
};

it.each([
  ['bool', ['1', 't', 'T', 'true', 'True', 'TRUE'], true],
  ['bool', ['0', 'f', 'F', 'false', 'False', 'FALSE'], false],
  ['int', ['8', '+8', '0x8', '0X8', '0o10', '010', '0b1000'], 8],
  ['int', ['0', '-0', '00'], 0],
  ['int', ['-2147483648', '-0x80000000'], -(2 ** 31)],
  ['float', ['0.5', '.5', '+5e-1'], 0.5],
  ['duration', ['90s', '1m30s', '1.5m'], 90_000],
  ['list', [''], []],
  ['list', ['a, b,', '"a"," b",""'], ['a', ' b', '']],
  ['list', ['"a,""b"""'], ['a,"b"']],
])('reads a %s from each of %j', (type, texts, value) => {
  for (const text of texts) expect(flags[type].parse([text])).toEqual(value);
});

it.each([
  ['bool', ['', 'yes', 'tRUE', ' true', 'true\n']],
  ['int', ['', '08', '0x', '1.0', '1e3', ' 1', '2147483648', '-2147483649']],
  ['float', ['', '.', '1,5', 'NaN', 'Inf', '1e999']],
  ['duration', ['', '40', '1d', '1 s']],
  ['list', ['"a', 'a"b', '"a"b']],
])('refuses as a %s each of %j, quoting it', (type, texts) => {
  for (const text of texts) expect(() => flags[type].parse([text])).toThrow(JSON.stringify(text));
});

it('reads back any list that is written as CSV', () => {
  const item = fc.string({ unit: fc.constantFrom('a', ',', '"', ' ', '\n') });
  fc.assert(
    fc.property(fc.array(item), (items) => {
      expect(flags.list.parse([items.map((text) => `"${text.replaceAll('"', '""')}"`).join(',')])).toEqual(items);
    }),
    { seed: 1 },
  );
});

it('takes the last of a scalar and all of a list, in place of the default', () => {
  const values = new FlagValues({ int: ['13', '0x2'], list: ['x', '', 'y,z'] });
  const { int, list, bool } = flags;
  expect([values.get(int), values.get(list), values.get(bool)]).toEqual([2, ['x', 'y', 'z'], true]);
  expect([int, list, bool].map((flag) => values.text(flag))).toEqual(['0x2', 'x,y,z', 'true']);
  expect([int, bool].map((flag) => values.isGiven(flag))).toEqual([true, false]);
});

it('gives one problem for each bad flag, even if a later occurrence is good', () => {
  const values = new FlagValues({ bool: ['no', 'true'], int: '13' });
  expect(values.problems(Object.values(flags))).toEqual(['--bool: "no" is not true or false', '--int: is unlucky']);
  expect([values.areValid(flags.float, flags.list), values.areValid(flags.float, flags.int)]).toEqual([true, false]);
});
