import { expect, it } from 'vitest';
import { annotationsProblem, labelsProblem, labelValueProblem, qualifiedNameProblem } from '../src/validation.ts';

it.each(['a', 'A_b.c-9', 'example.com/Name', `${'p'.repeat(253)}/${'n'.repeat(63)}`])('takes the key %j', (key) => {
  expect(qualifiedNameProblem(key)).toBeUndefined();
});

it.each(['', '/a', 'a/', 'a/b/c', '-a', 'a.', 'a b', 'é', 'a\n', 'Example.com/a', 'a..b/c', '__proto__'])(
  'refuses the key %j',
  (key) => expect(qualifiedNameProblem(key)).toMatch(/must be/),
);

it('bounds prefixes, names and values, and takes an empty value', () => {
  expect(qualifiedNameProblem(`${'p'.repeat(254)}/n`)).toMatch(/prefix.*253/);
  expect(qualifiedNameProblem('n'.repeat(64))).toMatch(/63/);
  expect(labelValueProblem('v'.repeat(64))).toMatch(/63/);
  expect(labelValueProblem('')).toBeUndefined();
});

it('names the label at fault', () => {
  expect(labelsProblem({ good: '1', bad: 'a/b' })).toMatch(/^the value of "bad"/);
  expect(labelsProblem({ 'a b': '1' })).toMatch(/^the key "a b"/);
});

it('ignores the case of annotation keys, and counts their size in bytes', () => {
  const value = 'é'.repeat(128 * 1024 - 1);
  expect(annotationsProblem({ 'Example.com/a': 'any text' })).toBeUndefined();
  expect(annotationsProblem({ ab: value })).toBeUndefined();
  expect(annotationsProblem({ abc: value })).toMatch(/262144/);
});
