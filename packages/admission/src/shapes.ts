// Anyone who can write an object can write the annotations in which a conversion carries fields, and the API server
// stores a converted object without checking it. So conversions repeat their schemas, whose library is too heavy for
// the manager, with these checks.
import { isRecord } from '@yurt/kube';

export type Check = (value: unknown) => boolean;

const TIME = /^(\d{4}-\d\d-\d\d)T([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/i;

export const string: Check = (value) => typeof value === 'string';
export const boolean: Check = (value) => typeof value === 'boolean';
export const int32: Check = (value) => typeof value === 'number' && value === (value | 0);
export const stringMap: Check = (value) => isRecord(value) && Object.values(value).every(string);
export const time: Check = (value) => {
  const day = typeof value === 'string' ? TIME.exec(value)?.[1] : undefined;
  // Date takes 30 February for a day in March.
  return day !== undefined && !Number.isNaN(Date.parse(day)) && new Date(day).toISOString().startsWith(day);
};

export function listOf(item: Check): Check {
  return (value) => Array.isArray(value) && value.every(item);
}

export function object(fields: Readonly<Record<string, Check>>, required: readonly string[] = []): Check {
  const checks = new Map(Object.entries(fields));
  return (value) =>
    isRecord(value) &&
    required.every((name) => name in value) &&
    Object.entries(value).every(([name, field]) => checks.get(name)?.(field));
}

export const labelSelector = object({
  matchLabels: stringMap,
  matchExpressions: listOf(object({ key: string, operator: string, values: listOf(string) }, ['key', 'operator'])),
});

/** The parsed text, or undefined unless it is JSON that passes the check. */
export function read(text: string | undefined, check: Check): unknown {
  if (text === undefined) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    return check(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
