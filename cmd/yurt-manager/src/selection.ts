import { nearestHint } from '@yurt/runtime/cli';
import type { ControllerEntry } from './unimplemented.ts';

export interface Selection<T> {
  readonly enabled: readonly T[];
  /** Names that `*` would have turned on, were they implemented. */
  readonly skipped: readonly string[];
  readonly problems: readonly string[];
}

const namesOf = ({ name, aliases }: ControllerEntry): string[] => [name, ...aliases];

/** Reads `--controllers`: the first item that names a controller decides, and `*` turns on those that none names. */
export function selectControllers<T extends ControllerEntry>(
  items: readonly string[],
  implemented: readonly T[],
  unimplemented: readonly ControllerEntry[],
): Selection<T> {
  const known = [...implemented, ...unimplemented];
  const problems: string[] = [];
  const wanted = new Map<ControllerEntry, boolean>();

  for (const item of new Set(items)) {
    if (item === '*') continue;
    const name = item.replace(/^-/, '');
    const entry = known.find((candidate) => namesOf(candidate).includes(name));
    if (!entry) {
      const hint = /[a-z]/i.test(name) ? nearestHint(name, known.flatMap(namesOf)) : 'write NAME, -NAME or *';
      problems.push(`${JSON.stringify(item)} is not a known controller; ${hint}`);
    } else if (!wanted.has(entry)) {
      wanted.set(entry, item === name);
      if (item === name && unimplemented.includes(entry)) problems.push(`${JSON.stringify(item)} is not implemented`);
    }
  }

  const isOn = (entry: ControllerEntry): boolean => wanted.get(entry) ?? items.includes('*');
  return { enabled: implemented.filter(isOn), skipped: unimplemented.filter(isOn).map(({ name }) => name), problems };
}
