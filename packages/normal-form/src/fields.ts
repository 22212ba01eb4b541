/**
 * The fields of each struct, by name. A field is written as a scalar or the name of a struct, then `[]` for a list of
 * those or `{}` for a map, then a mark that says what Go writes when there is nothing in it:
 *
 * | Mark | In Go                       | Absent or null  | Empty, false or 0      |
 * |------|-----------------------------|-----------------|------------------------|
 * | none | a value with `omitempty`    | left out        | left out               |
 * | `?`  | a pointer with `omitempty`  | left out        | kept                   |
 * | `!`  | a value, always written     | its zero value  | kept                   |
 * | `~`  | a pointer, always written   | `null`          | kept; a list is `null` |
 */
export type TypeTable = Readonly<Record<string, Readonly<Record<string, string>>>>;

export interface Field {
  readonly type: string;
  readonly collection?: 'list' | 'map';
  readonly presence: 'unlessEmpty' | 'ifGiven' | 'always' | 'orNull';
}

const PRESENCES: Readonly<Record<string, Field['presence']>> = { '?': 'ifGiven', '!': 'always', '~': 'orNull' };

export function parseField(notation: string): Field {
  return {
    type: notation.replace(/\W+$/, ''),
    collection: notation.includes('[]') ? 'list' : notation.includes('{}') ? 'map' : undefined,
    presence: PRESENCES[notation.slice(-1)] ?? 'unlessEmpty',
  };
}
