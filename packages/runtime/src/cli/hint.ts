import { closest } from 'fastest-levenshtein';

/** The end of a message about a name that is not among the `known` ones. */
export function nearestHint(name: string, known: readonly string[], prefix = ''): string {
  return `the nearest is ${prefix}${closest(name.toLowerCase(), known)}`;
}
