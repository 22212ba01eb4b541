// JSON Patch as YurtAppSets have it: a value is laid over what is there. No library does that.
import { isRecord } from '@yurt/kube';

export interface TweakPatch {
  readonly operation: 'add' | 'remove' | 'replace';
  readonly path: string;
  readonly value?: unknown;
}

export class PatchError extends Error {
  override readonly name = 'PatchError';
}

const PLACEHOLDER = '{{nodepool-name}}';
/** For a path and for a value. The deepest field of a workload lies at about half of it. */
const MAX_DEPTH = 32;
const MAX_QUOTED_LENGTH = 64;

/** Changes `document`, which afterwards shares nothing with the patch. Only own members are ever followed. */
export function applyPatch(document: object, { operation, path, value }: TweakPatch, poolName: string): void {
  const steps = stepsOf(path);
  const last = steps.pop() ?? '';
  const parent = steps.reduce<unknown>(childOf, document);
  const given = operation === 'remove' ? undefined : instantiate(value ?? null, poolName, MAX_DEPTH);

  if (Array.isArray(parent)) {
    if (operation === 'add') {
      parent.splice(last === '-' ? parent.length : indexOf(last, parent.length + 1), 0, given);
      return;
    }
    const index = indexOf(last, parent.length);
    if (operation === 'remove') parent.splice(index, 1);
    else parent[index] = overlay(parent[index], given);
  } else if (!isRecord(parent)) {
    throw new PatchError(`${quoted(last)} is not inside an object or a list`);
  } else if (operation === 'remove') {
    childOf(parent, last);
    delete parent[last];
  } else {
    overlay(parent, { [last]: given });
  }
}

function stepsOf(path: string): string[] {
  if (!path.startsWith('/')) throw new PatchError('the path must begin with "/"');
  const steps = path.split('/', MAX_DEPTH + 2).slice(1);
  if (steps.length > MAX_DEPTH) throw new PatchError(`the path may have at most ${MAX_DEPTH} parts`);
  return steps.map((step) => safeKey(step.replaceAll('~1', '/').replaceAll('~0', '~')));
}

/** Assigning to `__proto__` would not make a member. Every other key, `constructor` too, is a fair label. */
function safeKey(key: string): string {
  if (key === '__proto__') throw new PatchError('"__proto__" cannot be a key');
  return key;
}

function childOf(parent: unknown, step: string): unknown {
  if (Array.isArray(parent)) return parent[indexOf(step, parent.length)];
  if (isRecord(parent) && Object.hasOwn(parent, step)) return parent[step];
  throw new PatchError(`${quoted(step)} does not exist`);
}

/** A negative index counts from the end. */
function indexOf(step: string, places: number): number {
  if (!/^-?\d+$/.test(step)) throw new PatchError(`${quoted(step)} is not an index into a list`);
  const index = Number(step);
  if (index >= places || index < -places) throw new PatchError(`the index ${quoted(step)} is out of range`);
  return index < 0 ? index + places : index;
}

/** A copy of the value for one pool. */
function instantiate(value: unknown, poolName: string, depthLeft: number): unknown {
  const fill = (text: string): string => text.replaceAll(PLACEHOLDER, () => poolName);
  if (typeof value === 'string') return fill(value);
  if (typeof value !== 'object' || value === null) return value;
  if (depthLeft === 0) throw new PatchError(`the value may be at most ${MAX_DEPTH} levels deep`);
  const copy = (inner: unknown): unknown => instantiate(inner, poolName, depthLeft - 1);
  if (Array.isArray(value)) return value.map(copy);
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [safeKey(fill(key)), copy(inner)]));
}

function overlay(below: unknown, above: unknown): unknown {
  if (Array.isArray(below) && Array.isArray(above)) return above.map((item, index) => overlay(below[index], item));
  if (!isRecord(below) || !isRecord(above)) return above;
  for (const [key, value] of Object.entries(above)) {
    below[key] = Object.hasOwn(below, key) ? overlay(below[key], value) : value;
  }
  return below;
}

function quoted(step: string): string {
  return JSON.stringify(step.slice(0, MAX_QUOTED_LENGTH));
}
