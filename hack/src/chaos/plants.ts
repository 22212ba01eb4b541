/** Bugs to put into a copy of the bundle, to see that the invariants catch them. */
export const PLANTS = {
  /** A leader goes on after its lease has run out. */
  'no-fence': [/performance\.\s*now\(\)>=\s*this\.\s*#deadline(?=\)\s*this\.\s*#lose\()/g, 'false'],
  /** The updater takes one node more than it may. */
  'over-budget': [/nodesAllowed\(\s*budgetOf\(\s*\w+\),\s*\w+\)/g, '($&+1)'],
} as const satisfies Record<string, readonly [RegExp, string]>;

export function plant(bundle: string, name: string): string {
  if (!Object.hasOwn(PLANTS, name)) throw new Error(`--plant takes ${Object.keys(PLANTS).join(' or ')}, not "${name}"`);
  const [pattern, replacement] = PLANTS[name as keyof typeof PLANTS];
  const places = bundle.match(pattern)?.length ?? 0;
  if (places !== 1) throw new Error(`the plant ${name} fits ${places} places in the bundle instead of one`);
  return bundle.replace(pattern, replacement);
}
