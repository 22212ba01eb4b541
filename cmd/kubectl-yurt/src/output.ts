import { styleText } from 'node:util';
import stringWidth from 'string-width';
import { stringify } from 'yaml';
import { lastOf } from './flags.ts';

export const outputOption = {
  alias: 'o',
  type: 'string',
  requiresArg: true,
  choices: ['json', 'yaml', 'wide'],
  coerce: lastOf<'json' | 'yaml' | 'wide'>,
  describe: 'Output format',
} as const;

export type OutputFormat = (typeof outputOption.choices)[number] | undefined;

export interface Column<Row> {
  readonly title: string;
  /** Shown only with `-o wide`. */
  readonly wide?: boolean;
  readonly cell: (row: Row) => string | number | undefined;
}

export function print(line: string): void {
  process.stdout.write(`${line}\n`);
}

/** For warnings and remarks, which must not get into a pipe's data. */
export function remark(line: string): void {
  process.stderr.write(`${line}\n`);
}

/** Text from the cluster, with the characters that could steer a terminal made visible. */
export function printable(text: string): string {
  return text.replaceAll(/\p{Cc}/gu, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

export function toYaml(data: unknown, { sorted = false } = {}): string {
  // kubectl reads YAML 1.1, in which words such as `on` need quotes.
  return stringify(data, { version: '1.1', lineWidth: 0, aliasDuplicateObjects: false, sortMapEntries: sorted });
}

/** Such as `1 node` or `3 nodes`. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Colours text for a terminal, unless NO_COLOR or the terminal's type says otherwise. */
export function paint(colour: Colour, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(colour, text) : text;
}

export type Colour = 'green' | 'cyan' | 'yellow' | 'red' | 'gray';

/** Prints `data` if the format is `json` or `yaml`, and says whether it did. */
export function printData(data: unknown, format: OutputFormat): boolean {
  if (format === 'json') print(JSON.stringify(data, undefined, 4));
  if (format === 'yaml') process.stdout.write(toYaml(data));
  return format === 'json' || format === 'yaml';
}

/** Columns as kubectl lays them out. */
export function formatTable<Row>(rows: readonly Row[], columns: readonly Column<Row>[], format?: OutputFormat): string {
  const shown = columns.filter(({ wide }) => !wide || format === 'wide');
  const lines = [
    shown.map(({ title }) => title),
    ...rows.map((row) => shown.map(({ cell }) => printable(String(cell(row) ?? '')) || '<none>')),
  ];
  const widths = shown.map((_, column) =>
    lines.reduce((most, line) => Math.max(most, stringWidth(line[column] ?? '')), 0),
  );
  const pad = (text: string, column: number): string => text + ' '.repeat((widths[column] ?? 0) - stringWidth(text));
  return lines.map((line) => line.map(pad).join('   ').trimEnd()).join('\n');
}

/** The time since a timestamp in its largest unit, such as `45s` or `3d`. */
export function formatAge(timestamp: string | undefined, now: number): string | undefined {
  const seconds = Math.max(0, Math.floor((now - Date.parse(timestamp ?? '')) / 1000));
  if (Number.isNaN(seconds)) return undefined;
  if (seconds < 120) return `${seconds}s`;
  if (seconds < 2 * 3600) return `${Math.floor(seconds / 60)}m`;
  return seconds < 2 * 86_400 ? `${Math.floor(seconds / 3600)}h` : `${Math.floor(seconds / 86_400)}d`;
}

/** Such as `Sat 2030-01-05 14:00 UTC`, with seconds if it has any. */
export function formatMoment(time: number | string): string {
  const date = new Date(time);
  return `${date.toUTCString().slice(0, 3)} ${date.toISOString().slice(0, 19).replace('T', ' ').replace(/:00$/, '')} UTC`;
}

/** The first few names, and how many more there are. */
export function abridge(names: readonly string[], most: number): string {
  return names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}

/** Ends a table that was cut short. */
export function omitted(count: number): string {
  return count > 0 ? `\n... and ${count} more; -o wide lists all` : '';
}
