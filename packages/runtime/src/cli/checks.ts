export type Check<T> = (value: T) => string | undefined;

export function must<T>(expected: string, holds: (value: T) => boolean): Check<T> {
  return (value) => (holds(value) ? undefined : `${JSON.stringify(value)} is not ${expected}`);
}

export function orEmpty(check: Check<string>): Check<string> {
  return (text) => (text === '' ? undefined : check(text));
}

const isLabel = (text: string): boolean => /^[a-z\d]([a-z\d-]*[a-z\d])?$/.test(text);
export const namespaceName = must<string>('a namespace name', (text) => text.length <= 63 && isLabel(text));
export const objectName = must<string>(
  'an object name',
  (text) => text.length <= 253 && text.split('.').every(isLabel),
);
