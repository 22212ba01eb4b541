import { messageOf, parseDuration } from '@yurt/kube';

export type FlagType = 'bool' | 'string' | 'strings' | 'int' | 'float' | 'duration';

/** A command-line flag, with values spelled as Go's pflag spells them. */
export interface Flag<T = unknown> {
  /** Without the dashes. */
  readonly name: string;
  readonly type: FlagType;
  /** As it would be typed. */
  readonly default: string;
  readonly help: string;
  /** Takes every occurrence, in order. Throws an error that says what was expected. */
  parse(texts: readonly string[]): T;
}

export interface FlagSpec<T> extends Pick<Flag, 'name' | 'default' | 'help'> {
  /** Says what is wrong with a well-formed value, if anything. */
  readonly check?: (value: T) => string | undefined;
}

/** Flag values that a flag's own definition reads, so that they arrive typed. */
export class FlagValues {
  readonly #given: Readonly<Record<string, string | readonly string[] | undefined>>;
  readonly #parsed = new Map<Flag, unknown>();

  /** `given` holds the text, or texts, that each flag was given. */
  constructor(given: Readonly<Record<string, string | readonly string[] | undefined>> = {}) {
    this.#given = given;
  }

  isGiven(flag: Flag): boolean {
    return this.#given[flag.name] !== undefined;
  }

  get<T>(flag: Flag<T>): T {
    if (!this.#parsed.has(flag)) this.#parsed.set(flag, flag.parse([this.#given[flag.name] ?? flag.default].flat()));
    return this.#parsed.get(flag) as T;
  }

  /** The value that counts, as it would be typed. */
  text(flag: Flag): string {
    const texts = [this.#given[flag.name] ?? flag.default].flat();
    return flag.type === 'strings' ? texts.filter(Boolean).join(',') : (texts.at(-1) ?? '');
  }

  areValid(...flags: Flag[]): boolean {
    return this.problems(flags).length === 0;
  }

  /** One message for each of these flags that has a bad value. */
  problems(flags: Iterable<Flag>): string[] {
    return [...flags].flatMap((flag) => {
      try {
        this.get(flag);
        return [];
      } catch (error) {
        return [`--${flag.name}: ${messageOf(error)}`];
      }
    });
  }
}

function define<T>(type: FlagType, { check, ...spec }: FlagSpec<T>, read: (texts: readonly string[]) => T): Flag<T> {
  return {
    ...spec,
    type,
    parse(texts) {
      const value = read(texts);
      const problem = check?.(value);
      if (problem) throw new RangeError(problem);
      return value;
    },
  };
}

/** Every occurrence must be well-formed, and the last one counts. */
function scalar<T>(
  type: FlagType,
  expected: string,
  read: (text: string) => T | undefined,
): (spec: FlagSpec<T>) => Flag<T> {
  const readOrThrow = (text: string): T => {
    const value = read(text);
    if (value === undefined) throw new RangeError(`${JSON.stringify(text)} is not ${expected}`);
    return value;
  };
  return (spec) => define(type, spec, (texts) => texts.map(readOrThrow).at(-1) as T);
}

/** Go's spellings of a boolean. */
export function parseBoolean(text: string): boolean | undefined {
  if (/^(1|t|T|true|True|TRUE)$/.test(text)) return true;
  return /^(0|f|F|false|False|FALSE)$/.test(text) ? false : undefined;
}

function parseInt32(text: string): number | undefined {
  const [, sign, digits] = /^([+-]?)(0x[\da-f]+|0o[0-7]+|0b[01]+|0[0-7]*|[1-9]\d*)$/i.exec(text) ?? [];
  if (digits === undefined) return undefined;
  const magnitude = Number(digits.replace(/^0(?=\d)/, '0o'));
  const value = sign === '-' ? 0 - magnitude : magnitude;
  return value >= -(2 ** 31) && value < 2 ** 31 ? value : undefined;
}

function parseFinite(text: string): number | undefined {
  return /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(text) && Number.isFinite(Number(text))
    ? Number(text)
    : undefined;
}

/** One CSV record: quotes allowed, nothing trimmed, and the empty text is the empty list. */
function parseList(text: string): string[] {
  const field = /(?:"((?:[^"]|"")*)"|([^",]*))(,|$)/y;
  const items: string[] = [];
  for (let more = text !== ''; more;) {
    const match = field.exec(text);
    if (!match) throw new RangeError(`${JSON.stringify(text)} has a misplaced quote`);
    items.push(match[1]?.replaceAll('""', '"') ?? match[2] ?? '');
    more = match[3] === ',';
  }
  return items;
}

export const booleanFlag = scalar('bool', 'true or false', parseBoolean);
export const stringFlag = scalar('string', 'text', (text) => text);
export const integerFlag = scalar('int', 'a 32-bit integer', parseInt32);
export const floatFlag = scalar('float', 'a number', parseFinite);
/** The value is in milliseconds. */
export const durationFlag = scalar('duration', 'a duration with a unit, such as 40s or 1h30m', parseDuration);
/** Repeating the flag appends. */
export const listFlag = (spec: FlagSpec<readonly string[]>): Flag<readonly string[]> =>
  define('strings', spec, (texts) => texts.flatMap(parseList));

/** `--concurrent-<subject>-workers`. */
export function workersFlag(subject: string, workers: number): Flag<number> {
  return integerFlag({
    name: `concurrent-${subject}-workers`,
    default: String(workers),
    help: 'How many objects are reconciled at once; 0 or less means 1',
  });
}
